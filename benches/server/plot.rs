//! A line chart of milliseconds against creatures, as SVG.

const COLOURS: [&str; 3] = ["#c2410c", "#1d4ed8", "#047857"];
const TICK_MS: f64 = 1000.0 / 30.0;

/// Each series has a name, and its points in order.
pub fn draw<const N: usize>(series: [(&str, [(u32, f64); N]); 3]) -> String {
    let points = || series.iter().flat_map(|(_, points)| points);
    let most = f64::from(points().map(|point| point.0).max().unwrap_or(1));
    let top = (points().map(|point| point.1).fold(TICK_MS, f64::max) / 20.0).ceil() * 20.0;
    let (x, y) =
        (|creatures: f64| 60.0 + 560.0 * creatures / most, |ms: f64| 290.0 - 240.0 * ms / top);
    let text = |x: f64, y: f64, anchor: &str, colour: &str, words: &str| {
        format!(
            "<text x='{x:.0}' y='{y:.0}' text-anchor='{anchor}' fill='{colour}'>{words}</text>\n"
        )
    };
    let rule = |ms: f64, style: &str| format!("<path d='M60 {:.0}H620' {style}/>\n", y(ms));

    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 660 340' font-family='sans-serif' font-size='13'>\n\
         <rect width='660' height='340' fill='white'/>\n",
    );
    for quarter in (0..=4).map(|n| f64::from(n) / 4.0) {
        svg += &rule(top * quarter, "stroke='#ddd'");
        svg += &text(54.0, y(top * quarter) + 4.0, "end", "#444", &format!("{} ms", top * quarter));
        svg += &text(x(most * quarter), 308.0, "middle", "#444", &format!("{}", most * quarter));
    }
    svg += &rule(TICK_MS, "stroke='#444' stroke-dasharray='5 4'");
    svg += &text(64.0, y(TICK_MS) - 5.0, "start", "#444", "one tick");
    svg += &text(340.0, 330.0, "middle", "#444", "creatures");
    for (((name, points), colour), place) in series.iter().zip(COLOURS).zip([60.0, 180.0, 300.0]) {
        let line = points.map(|(creatures, ms)| format!("{:.1},{:.1}", x(creatures.into()), y(ms)));
        svg += &format!(
            "<polyline points='{}' fill='none' stroke='{colour}' stroke-width='2'/>\n",
            line.join(" ")
        );
        svg += &text(place, 28.0, "start", colour, &format!("— {name}"));
    }
    svg + "</svg>\n"
}
