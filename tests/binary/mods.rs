use std::fs;
use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};

use crate::running::{RunToEnd, Running, eventually, program};

const INFO: &str = "{type: 'code', name: 'Farm', version: '1.0.0'}";
const EMPTY_WORLD: &str = "--bots 0 --spawn wolf=0";

pub fn write(folder: &Path, name: &str, text: &str) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), text).unwrap();
}

pub fn zip(path: &Path, files: &[(&str, &str)]) {
    let mut archive = zip::ZipWriter::new(fs::File::create(path).unwrap());
    for (name, text) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
}

fn run(folder: &Path, arguments: &str) -> (i32, String) {
    let output = program().current_dir(folder).args(arguments.split(' ')).run_to_end();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

/// A server with the mod `farm`, whose script is `script`.
pub fn server_with(script: &str, more: &[(&str, &str)]) -> Running {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("local host = require('@host')\n{script}");
    for (name, text) in [("modinfo.json", INFO), ("scripts/main.luau", &script)].iter().chain(more)
    {
        write(&folder.path().join("Mods/farm"), name, text);
    }
    Running::start_in(folder, "", EMPTY_WORLD)
}

#[test]
fn check_says_the_same_of_a_folder_and_its_zip_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("modinfo.json", INFO),
        (
            "assets/farm/blocktypes/hay.json",
            "{code: 'hay', variantgroups: [{loadFromProperties: 'block/wood'}]}",
        ),
        (
            "assets/farm/patches/p.json",
            "[{file: 'game:entities/land/wolf', path: '/a', value: 1},\n{file: 'blocktypes/hay', path: '/b', value: '{wood}'}]",
        ),
    ];
    files.iter().for_each(|(name, text)| write(&folder.path().join("farm"), name, text));
    zip(&folder.path().join("farm.zip"), &files);

    let (status, text) = run(folder.path(), "check farm");
    assert!(
        status == 0
            && text.contains("1 of 2 patches were not checked")
            && text.contains("C# code does not run"),
        "{text}"
    );
    assert_eq!(run(folder.path(), "check farm.zip"), (0, text));
    assert_eq!(run(folder.path(), "check farm --strict").0, 1);
    let shown = run(folder.path(), "check farm --show hay-oak").1;
    assert!(shown.contains("p.json:2:1: add /b") && shown.contains("\"b\": \"oak\""), "{shown}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);

    assert!(
        run(folder.path(), "check farm --strict").1.contains("not there: game:entities/land/wolf")
    );
    write(folder.path(), "odd/modinfo.json", INFO);
    write(folder.path(), "odd/assets/farm/entities/a.json", "{code: 'a', hitboxSize: {x: 'wide'}}");
    assert_eq!(run(folder.path(), "check odd --show a").0, 1);

    write(folder.path(), "farm/scripts/main.luau", "\nlocal = 1");
    let (status, text) = run(folder.path(), "check farm --json");
    let report: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(
        (status, &report["mods"][1]["blocks"], &report["problems"][0]["line"]),
        (1, &json!(12), &json!(2))
    );
}

#[test]
fn a_zip_that_leaves_its_folder_or_claims_gigabytes_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    zip(&folder.path().join("out.zip"), &[("modinfo.json", INFO), ("../x.json", "{}")]);
    assert!(
        run(folder.path(), "check out.zip")
            .1
            .contains("names ../x.json, but every path in a mod must stay inside it")
    );

    let path = folder.path().join("big.zip");
    zip(&path, &[("texture.png", "x")]);
    let mut bytes = fs::read(&path).unwrap();
    let directory = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
    bytes[directory + 24..][..4].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    fs::write(&path, bytes).unwrap();
    assert!(run(folder.path(), "check big.zip").1.contains("the limit of 1024 MB"));
}

#[test]
fn world_info_counts_blocks_and_names_the_guesses() {
    let folder = tempfile::tempdir().unwrap();
    let codes = "BlockCodes: {1: 'rock-basalt', 2: 'x:odd', 3: 'x:unused'}";
    write(
        folder.path(),
        "w",
        &format!(
            "{{SizeX: 3, SizeY: 1, SizeZ: 1, {codes}, Indices: [0, 1, 2], BlockIds: [1, 1, 2]}}"
        ),
    );
    let info: Value =
        serde_json::from_str(&run(folder.path(), "world info w --at 2,0,0 --at -1,0,0 --json").1)
            .unwrap();
    let expected = json!({"format": "vintagestory-schematic", "bounds": [0, 0, 0, 2, 0, 0],
        "blocks": {"game:rock-basalt": 2, "x:odd": 1}, "unknown": {"x:odd": 1}, "at": ["x:odd", "game:air"]});
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&info[key], value));
}

#[test]
fn a_script_hears_events_and_gets_paths_that_see_its_blocks() {
    let script = "
        host.on('spawn', function(e) print('spawned', e.code); host.set_health(e.id, 0) end)
        host.on('death', function(e) print('died', e.id, host.config.word, require('./other')) end)
        host.on('block', function(at, code, old) print('block', at.x, code, old) end)
        host.command('go', 'try it', function(words)
            local at = {x = 48, y = 70, z = 48}
            host.spawn(words[1], {x = 44, y = 70, z = 48})
            host.set_block(at, 'rock-chalk')
            host.find_path({from = {x = 46, y = 70, z = 48}, to = at}, function(answer) print('path', answer.outcome) end)
            return `{os} {io} {loadstring} {debug}`
        end)";
    let more = [
        ("config.json", "{word: 'old'}"),
        ("../../ModConfig/farm.json", "{word: 'new'}"),
        ("scripts/other.luau", "return 7"),
    ];
    let mut server = server_with(script, &more);
    server.command("/help", "try it");
    server.command("/go hare", "nil nil nil nil");
    for line in [
        "spawned game:hare-female",
        "block 48 game:rock-chalk game:air",
        "died 1 new 7",
        "path unreachable",
    ] {
        server.expect_at_any_time(&format!("[main] farm: {line}"));
    }
}

#[test]
fn a_script_that_fails_loops_or_hoards_is_stopped_and_named() {
    for (body, cause) in [
        ("error('oops')", "main.luau:2: oops"),
        ("host.block(5)", "main.luau:2: "),
        ("while true do end", "main.luau:2: it ran for more than the limit of 100ms"),
        ("table.sort(table.freeze({2, 1}))", "main.luau:2: attempt to modify a readonly"),
        ("while true do pcall(function() while true do end end) end", "limit of 100ms"),
        ("coroutine.resume(coroutine.create(function() while true do end end))", "limit of 100ms"),
        ("table.move({}, 1, 2e9, 2)", "limit of 4000000"),
        ("string.rep('a', 2e6):find(string.rep('a', 1e6) .. 'b', 1, true)", "limit of 1000000000"),
        ("string.rep('a', 2e6):split(string.rep('a', 1e6) .. 'b')", "limit of 1000000000"),
        ("string.rep('a', 2e6):match(`[{string.rep('b', 1e6)}a]*`)", "limit of 1000000000"),
        ("string.rep('a', 2e6):gsub(`[{string.rep('b', 1e6)}a]*`, '')", "limit of 1000000000"),
        ("string.rep('a', 2e6):gmatch(`[{string.rep('b', 1e6)}a]*`)", "limit of 1000000000"),
        ("string.rep('a', 99):match(string.rep('a*', 50) .. 'b')", "limit of 100ms"),
        ("table.sort(table.create(1e6, table.create(1e6, 1)), table.find)", "limit of 100ms"),
        ("string.rep('a', 31e3):match(`[{string.rep('b', 31e3)}a]*`)", "longest [set]"),
        ("string.rep('a', 1e6):gsub(`%b[][^]%]{string.rep('%d', 490)}a]*`, '')", "longest [set]"),
        ("string.rep('a', 9e6):find('ab', 1, true)", "the length of the text"),
        ("string.gsub('a', '()', string.rep('%1', 1e6))", "the length of the replacement"),
        ("string.find('a', '[')", "main.luau:2: malformed pattern"),
        ("local t = table.create(2e6, 1) while true do table.sort(t) end", "limit of 100ms"),
        ("host.find_path({searchDepth = 1}, print)", "searchDepth is not a key"),
        ("local hoard = string.rep('x', 1e8)", "limit of 64 MB"),
    ] {
        let mut server = server_with(&format!("host.on('tick', function() {body} end)"), &[]);
        let line = server.expect("The script of farm was stopped: ");
        assert!(line.contains(cause), "{body}: {line}");
        server.command("/mods", "a script; its C# code does not run; stopped: ");
    }
}

#[test]
fn a_caught_error_is_text_that_names_the_scripts_line() {
    let cases = [
        ("select(2, pcall(host.set_block, {x = 1, y = 1, z = 1}, 'zz')) .. ''", "no mod defines"),
        ("select(2, pcall(string.match, 'x', '['))", "main.luau:3: malformed pattern"),
        ("select(2, xpcall(host.block, function(e) return type(e) .. '!' end, 5))", "string!"),
        ("select(2, pcall(error, {own = 'kept'})).own", "kept"),
        ("select(2, pcall(function() return string.rep('x', 1e8) end))", "not enough memory"),
        ("coroutine.wrap(pcall)(coroutine.yield, 'yielded')", "yielded"),
        ("('hello'):gsub('l', 'L')", "heLLo"),
        ("{}", "the handler of /c7 returned a table, not text"),
    ];
    let commands = cases.iter().enumerate().map(|(index, (body, _))| {
        format!("host.command('c{index}', '', function() return {body} end)\n")
    });
    let mut server = server_with(&commands.collect::<String>(), &[]);
    for (index, (_, output)) in cases.iter().enumerate() {
        server.command(&format!("/c{index}"), output);
    }
}

#[test]
fn check_points_out_files_that_nothing_would_read() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "farm/modinfo.json", INFO);
    write(folder.path(), "farm/scripts/main.lua", "");
    write(folder.path(), "farm/assets/entities/goat.json", "{code: 'goat'}");
    let (status, text) = run(folder.path(), "check farm");
    let warnings = ["main.lua: is not run", "goat.json: is not read"];
    assert!(status == 0 && warnings.iter().all(|warning| text.contains(warning)), "{text}");
    assert_eq!(run(folder.path(), "check farm --config nope.json").0, 1);
}

#[test]
fn saving_changes_scripts_and_living_creatures_and_a_broken_save_does_not() {
    let goat = |task: &str| {
        format!(
            "{{code: 'goat', server: {{behaviors: [{{code: 'taskai', aitasks: [{{code: '{task}', maxduration: -1}}]}}]}}}}"
        )
    };
    let says =
        |word: &str| format!("require('@host').command('say', '', function() return '{word}' end)");
    let mut server =
        server_with(&says("first"), &[("assets/farm/entities/goat.json", &goat("idle"))]);
    let folder = server.path("Mods/farm");
    server.command("/entity spawn goat 48,70,48", "Spawned 1");

    write(&folder, "scripts/main.luau", &says("second"));
    server.expect("Started the script of farm");
    write(&folder, "scripts/main.luau", "local = 1");
    server.expect("keeping the old one");
    write(&folder, "assets/farm/entities/goat.json", "{code: 'goat'\n server: {}}");
    server.expect("goat.json:2:2: expected a comma");
    server.command("/say", "second");
    server.command("/entity list", "task idle");

    write(&folder, "assets/farm/entities/goat.json", &goat("lookaround"));
    eventually(|| {
        server.command("/entity list", "1 farm:goat").ends_with("task lookaround").then_some(())
    });
}

#[test]
fn the_example_mods_work() {
    let folder = tempfile::tempdir().unwrap();
    for example in ["census", "sheepdog"] {
        let mut pending = vec![Path::new(example).to_owned()];
        while let Some(inner) = pending.pop() {
            let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("mods").join(&inner);
            match fs::read_dir(&source) {
                Ok(entries) => {
                    pending.extend(entries.map(|entry| inner.join(entry.unwrap().file_name())))
                }
                Err(_) => write(
                    &folder.path().join("Mods"),
                    inner.to_str().unwrap(),
                    &fs::read_to_string(source).unwrap(),
                ),
            }
        }
    }
    assert_eq!(run(folder.path(), "check --dataPath . --strict").0, 0);
    let mut server = Running::start_in(folder, "", EMPTY_WORLD);
    server.command("/entity spawn sheepdog 48,70,48", "Spawned 1");
    server.command("/census", "sheepdog:sheepdog: 1 living, 0 dead");
    server.command("/route 1 1", "census: the route is found");
    eventually(|| server.command("/entity list", "1 sheepdog").contains(" at 44.").then_some(()));
}

#[test]
fn a_file_with_a_bad_byte_loads_and_its_line_is_named() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "farm/modinfo.json", INFO);
    write(folder.path(), "farm/assets/farm/blocktypes/hay.json", "");
    let hay = folder.path().join("farm/assets/farm/blocktypes/hay.json");
    fs::write(hay, b"{code: 'hay',\n// caf\xE9\n}").unwrap();
    let (status, text) = run(folder.path(), "check farm");
    assert!(status == 0 && text.contains("farm 1.0.0: 1 blocks"), "{text}");
    assert!(text.contains("hay.json:2: has bytes that are not UTF-8 text"), "{text}");

    let world =
        b"{SizeX: 1, SizeY: 1, SizeZ: 1,\n\n// \xFF\nBlockCodes: {}, Indices: [], BlockIds: []}";
    fs::write(folder.path().join("w"), world).unwrap();
    let arguments = "path --world w --from 0,0,0 --to 1,0,0".split(' ');
    let output = program().current_dir(&folder).args(arguments).run_to_end();
    let warning = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && warning.starts_with("warning: w:3: has bytes"), "{warning}");
}
