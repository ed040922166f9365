//! The figures by source, place and entity.

use super::*;
use crate::threads::Clock;
use crate::util::Random;

fn rig() -> Rig {
    let mut rig = Rig::new(|settings| settings.max_queued = 8);
    rig.queue.attribution = Some(Attribution::default());
    rig
}

fn figures(rig: &mut Rig) -> Attribution {
    rig.queue.collect_receipts();
    rig.queue.attribution.clone().unwrap()
}

#[test]
fn the_sources_add_up_whatever_the_endings_and_however_many_there_are() {
    let (mut rig, mut random) = (rig(), Random::new(18));
    let mut worker = rig.queue.worker();
    for number in 0..12_000 {
        let (modid, task) = (format!("mod{}", number / 4), "é".repeat(number % 90));
        let source = Source { modid: Some(&modid), creature: Some("a:b"), task: &task };
        let task = rig.queue.submit_from(source, stroll(), owned_by(number as u64 % 5));
        match random.between(0.0, 20.0) as u32 {
            0 => task.cancel(),
            1 => rig.queue.owner_gone(EntityId(1)),
            2 => _ = worker.serve_one(),
            3 if number % 100 == 0 => rig.wait_ms(2001),
            4 => _ = rig.submit([NEAR]),
            _ => {}
        }
    }
    let (figures, stats) = (figures(&mut rig), rig.queue.stats());
    let all: Tally = figures.totals().map(|(_, tally)| tally).sum();
    assert_eq!((all.submitted, all.cancelled), (stats.submitted, stats.cancelled));
    assert_eq!((all.outcomes(), all.drops()), (stats.outcomes, stats.dropped));
    assert!(stats.cancelled > 0 && stats.found > 0 && stats.dropped.stale > 0, "{stats:?}");
    assert_eq!(figures.totals().count(), 4096 + 1024);

    let recent = figures.recent_sources(rig.clock.now()).map(|(_, tasks)| tasks.tally.submitted);
    assert_eq!(recent.sum::<u64>(), stats.submitted - stats.pending);
}

#[test]
fn the_busiest_entity_and_place_are_kept_among_any_number_and_leave_after_a_minute() {
    let mut rig = rig();
    for number in 0..10_000 {
        let (owner, x) = if number % 20 == 0 { (0, -1) } else { (number as u64, number * 32) };
        let request = Request::new(Body::default(), Cell::new(x, 0, 40), Cell::new(0, 0, 0));
        rig.queue.submit(request, owned_by(owner)).cancel();
    }
    let (figures, now) = (figures(&mut rig), rig.clock.now());
    let places: Vec<_> = figures.recent_places(now).collect();
    let (place, tasks) = places.iter().max_by_key(|(_, tasks)| tasks.tally.submitted).unwrap();
    assert_eq!((*place, tasks.tally.submitted, tasks.at), ([-32, 32], 500, [-1, 0, 40]));
    let entities: Vec<_> = figures.recent_entities(now).collect();
    let ((id, _), tasks) = entities.iter().max_by_key(|(_, it)| it.tally.submitted).unwrap();
    assert_eq!((*id, tasks.tally.cancelled), (EntityId(0), 500));
    assert!(places.len() <= 1792 && entities.len() <= 896);

    let later = now + Duration::from_secs(60);
    assert_eq!(figures.recent_places(later).count() + figures.recent_sources(later).count(), 0);
}

#[test]
fn a_search_is_charged_its_own_time_even_if_it_is_cancelled() {
    let mut rig = rig();
    let mut worker = rig.queue.worker();
    for cancels in [false, true] {
        let task = rig.submit([NEAR]).remove(0);
        rig.wait_ms(100);
        let claim = worker.claim(worker.next_waiting().unwrap()).unwrap();
        rig.wait_ms(250);
        if cancels {
            task.cancel();
        }
        worker.search(claim, AStar::search_until);
    }
    let tally: Tally = figures(&mut rig).totals().map(|(_, tally)| tally).sum();
    assert_eq!((tally.seconds(), tally.mean_latency_ms(), tally.cancelled), (0.5, 350.0, 1));
}

#[test]
fn a_burst_that_is_over_still_shows_in_its_peak_and_only_once() {
    let mut rig = rig();
    rig.submit([NEAR; 6]).iter().skip(1).for_each(PathfinderTask::cancel);
    assert_eq!([(); 2].map(|()| rig.queue.take_peak()), [6, 1]);
}
