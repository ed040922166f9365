//! The links and regions that a mod declares.

use super::*;

#[test]
fn a_broken_link_or_region_is_skipped_alone_with_its_line() {
    let content = with_mod(&[(
        "config/stratum-navigation.json",
        "{Links: {rope: {from: '0,0,0', to: [3, 4, 0], kind: 'Rope', ONEWAY: true},
          typo: {from: [0, 0, 0], to: [1, 1, 1], one_way: true}},
          regions: {fast: {from: [0, 0, 0], to: [1, 1, 1], travelCost: 0.5}}}",
    )]);
    assert_eq!(
        causes(&content),
        [
            "farm: one_way is not a key of a link; there are from, to, cost, oneWay, kind, layers; typo is skipped",
            "farm: the travel cost must be from 1 to 1000, not 0.5; fast is skipped",
        ]
    );
    assert_eq!(content.report.problems[1].error.line(), Some(3));
    let mut map = crate::nav::NavMap::default();
    content.apply_overlays(None, &mut map);
    let links: Vec<_> =
        map.links().map(|(name, link)| (name, link.cost(), link.is_two_way())).collect();
    assert_eq!(links, [("rope", 5.0, false)]);
}
