//! The files of the live map, which are part of the binary.

use axum::Router;
use axum::http::header;
use axum::routing::get;
use include_dir::{Dir, include_dir};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/admin/http/page");

pub(super) fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    PAGE.files().fold(Router::new(), |router, file| {
        let name = file.path().to_string_lossy();
        let kind = match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("js") => "text/javascript; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => return router,
        };
        let path = if name == "index.html" { "/".into() } else { format!("/page/{name}") };
        router.route(&path, get(async move || ([(header::CONTENT_TYPE, kind)], file.contents())))
    })
}
