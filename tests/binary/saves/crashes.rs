//! A server that is killed, and one whose disk is full.

use std::io::Write;
use std::thread;
use std::time::{Duration, Instant};

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::{NOBODY, Site, stop};
use crate::running::{Running, eventually, exit_status};

/// Each tick moves on a mark that stands in 36 chunks, in the script's data and in an entity's
/// place. `/mark` tells it, if they all agree, as they do between any two ticks.
const MARKS: &str = "
    local function cell(chunk, mark)
        local x, z = chunk % 6 * 16 + mark % 16, chunk // 6 * 16 + mark // 16 % 16
        return {x = x, y = 120 + mark // 256 % 100, z = z}
    end
    local function perch(mark) return {x = 40 + mark % 16, y = 70, z = 48} end
    local function check(mark)
        for chunk = 0, 35 do
            assert(host.block(cell(chunk, mark)) == 'farm:hay', 'a chunk is behind')
            assert(host.block(cell(chunk, mark - 1)) == 'game:air', 'a chunk is behind')
            assert(host.block(cell(chunk, mark + 1)) == 'game:air', 'a chunk is ahead')
        end
        local yaks = host.entities('yak')
        assert(#yaks == 1 and yaks[1].id == host.get_data('yak'), 'not the same yak')
        assert(math.floor(yaks[1].x) == perch(mark).x, 'the yak is elsewhere')
    end
    local first = host.get_data('mark') or 0
    host.on('tick', function()
        local mark = host.get_data('mark') or 0
        if mark > 0 then
            check(mark)
            host.remove(host.get_data('yak'))
        end
        for chunk = 0, 35 do
            host.set_block(cell(chunk, mark), 'air')
            host.set_block(cell(chunk, mark + 1), 'farm:hay')
        end
        host.set_data('yak', assert(host.spawn('yak', perch(mark + 1))))
        host.set_data('mark', mark + 1)
    end)
    host.command('mark', '', function()
        return `Marks {first} {host.get_data('mark') or 0}`
    end)";

/// The mark that the server started with, and the one that it has reached since.
#[track_caller]
fn marks(server: &mut Running) -> (u64, u64) {
    eventually(|| {
        let line = server.command("/mark", "Marks ");
        let [first, now] = [1, 2].map(|word| line.split(' ').nth(word).unwrap().parse().unwrap());
        // The script moves the mark only after it has found the chunks, data and yak in agreement.
        (now > first).then_some((first, now))
    })
}

/// `STRATUM_HOST_KILLS=100` makes it the full check.
#[test]
fn a_killed_server_has_all_up_to_its_last_save_and_no_half_of_a_later_one() {
    let kills: u32 = std::env::var("STRATUM_HOST_KILLS").map_or(6, |count| count.parse().unwrap());
    let (site, mut random) = (Site::with_farm(MARKS), Pcg64Mcg::seed_from_u64(1));
    // SQLite's journal exists exactly while a save is being written.
    let journal = site.path("world.stratum-journal");
    let (mut durable, mut interrupted) = (0, 0);
    for kill in 0.. {
        let mut server = site.start(NOBODY);
        let (restored, reached) = marks(&mut server);
        assert!(restored >= durable, "kill {kill}: {durable} was saved, but {restored} is there");
        if kill >= kills && interrupted >= kills.div_ceil(3) {
            break;
        }
        assert!(kill < 5 * kills, "only {interrupted} of {kill} kills fell within a save");
        if kill % 3 > 0 {
            server.command("/save", "World saved");
            durable = reached;
        }

        // One that an earlier kill has left behind proves nothing about this kill.
        let had_journal = journal.exists();
        let began = Instant::now();
        write!(server.child.stdin.as_ref().unwrap(), "{}", "/save\n".repeat(50)).unwrap();
        let mut micros = random.next_u64() % 100_000;
        if kill % 2 == 0 || kill >= kills {
            while !journal.exists() && began.elapsed() < Duration::from_secs(5) {
                thread::sleep(Duration::from_micros(100));
            }
            // Too few kills have hit so far, so those beyond the usual number come at once.
            micros = if kill < kills { micros / 5 } else { 0 };
        }
        thread::sleep(Duration::from_micros(micros));
        drop(server);
        interrupted += u32::from(journal.exists() && !had_journal);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_save_that_finds_no_room_is_reported_and_the_next_one_succeeds() {
    let site = Site::with_farm(MARKS);
    let limit_files = |server: &Running, bytes: &str| {
        let arguments = [format!("--pid={}", server.child.id()), format!("--fsize={bytes}:")];
        assert!(std::process::Command::new("prlimit").args(arguments).status().unwrap().success());
    };
    let mut server = site.start(NOBODY);
    server.command("/setblock rock-chalk 1,250,1", "is now");
    limit_files(&server, "20000");
    let error = server.command("/save", "Saving failed: ");
    assert!(
        error.contains("ERROR") && error.contains("world.stratum: cannot be written"),
        "{error}"
    );
    let (_, reached) = marks(&mut server);
    limit_files(&server, "unlimited");
    assert_eq!(stop(server)["world"]["failed_saves"], 1);

    let mut server = site.start(NOBODY);
    assert!(marks(&mut server).0 >= reached);
    server.command("/getblock 1,250,1", "is game:rock-chalk");
    limit_files(&server, "20000");
    server.command("/stop", "since the last save is lost");
    assert_eq!(exit_status(&mut server.child).code(), Some(1));
}
