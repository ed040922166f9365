use std::time::Duration;

use super::diagnosis::Diagnosis;
use super::flood_watch::FloodWatch;
use super::status::Status;
use crate::config::Config;
use crate::pathfinding::WorkerStats;
use crate::server::diagnostics::status::SystemLoad;
use crate::util::Timings;

fn findings(cores: usize, change: impl FnOnce(&mut Status, &mut Config)) -> String {
    let worker = |_| WorkerStats { name: String::new(), ticks: 0, searched: 0, stolen: 0 };
    let mut before = Status::default();
    before.pathfinding.counts.dropped.stale = 40;
    let mut now = Status { threads: (0..2).map(worker).collect(), ..Status::default() };
    now.pathfinding.counts.dropped.stale = 40;
    let mut config = Config::default();
    change(&mut now, &mut config);
    let tick_time = Duration::from_millis(33);
    let findings = Diagnosis {
        before: &before,
        now: &now,
        floods: &FloodWatch::default(),
        config: &config,
        tick_time,
        cores,
    }
    .findings();
    findings.into_iter().map(|finding| finding.text).collect::<Vec<_>>().join("\n")
}

#[test]
fn old_drops_are_no_finding_and_the_cure_for_new_ones_fits_the_machine() {
    assert_eq!(findings(8, |_, _| {}), "");
    let stale = |status: &mut Status, _: &mut Config| status.pathfinding.counts.dropped.stale += 3;
    assert!(findings(8, stale).starts_with("3 tasks waited too long"));
    assert!(findings(8, stale).contains("WorkerThreads from 2 to 7"));
    assert!(findings(2, stale).contains("ActiveDistanceBlocks"));
}

#[test]
fn a_panic_of_the_builder_is_a_finding() {
    let found = findings(8, |status, _| status.navigation.builder_panics = 2);
    assert!(found.starts_with("The navigation builder has panicked 2 times"), "{found}");
}

#[test]
fn a_slow_tick_is_put_down_to_its_costliest_part() {
    let slow_in = |name: &str, is_mod| {
        findings(8, |status, config| {
            let mut times = Timings::default();
            times.record(Duration::from_millis(50));
            status.tick_ms = times.percentiles();
            status.systems = vec![
                SystemLoad { name: "movement".into(), is_mod: false, seconds: 0.01 },
                SystemLoad { name: name.into(), is_mod, seconds: 0.04 },
            ];
            config.navigation.use_async_iterations = false;
        })
    };
    assert!(slow_in("navigation sync", false).ends_with("UseAsyncIterations to true."));
    assert!(slow_in("census", true).contains("goes to census. That is a mod's script"));
}

#[test]
fn a_few_long_ticks_are_a_finding_though_the_mean_is_in_time() {
    let found = findings(8, |status, config| {
        let mut times = Timings::default();
        (0..175).for_each(|_| times.record(Duration::from_millis(2)));
        (0..5).for_each(|_| times.record(Duration::from_millis(833)));
        (status.tick_ms, status.ticks) = (times.percentiles(), 180);
        (status.seconds, status.overrun) = (10.0, Duration::from_secs(4));
        status.systems =
            vec![SystemLoad { name: "navigation sync".into(), is_mod: false, seconds: 4.2 }];
        config.navigation.use_async_iterations = false;
    });
    assert!(found.contains("there are 18 a second and not 30"), "{found}");
    assert!(found.contains("UseAsyncIterations is off"), "{found}");
}

#[test]
fn a_sync_in_the_tick_is_blamed_if_it_matters_though_another_phase_takes_more() {
    let with_sync = |seconds| {
        findings(8, |status, config| {
            (status.seconds, status.overrun) = (10.0, Duration::from_secs(4));
            status.systems = vec![
                SystemLoad { name: "movement".into(), is_mod: false, seconds: 6.0 },
                SystemLoad { name: "navigation sync".into(), is_mod: false, seconds },
            ];
            config.navigation.use_async_iterations = false;
        })
    };
    assert!(with_sync(2.0).contains("takes 25% of its time. Set Performance.Navigation.UseAsync"));
    assert!(with_sync(0.5).ends_with("ActiveDistanceBlocks, or keep fewer creatures."));
}
