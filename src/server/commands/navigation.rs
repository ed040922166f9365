//! `/link`, `/region` and `/nav`.

use super::{Action, Command, Output, Pending, parse, pending};
use crate::mods::{LinkOptions, RegionOptions, buried_end, link_kind_name};
use crate::nav::{Link, Region};
use crate::server::Server;

pub(super) const COMMANDS: &[Command] = &[
    Command {
        usage: "link add NAME X,Y,Z X,Y,Z [OPTION...]",
        about: "connect two cells; cost=N, oneWay, kind=teleport|rope|jump, layers=A,B",
        action: Action::Now(add_link),
    },
    Command { usage: "link list", about: "list the links", action: Action::Now(list_links) },
    Command {
        usage: "link remove NAME",
        about: "remove a link",
        action: Action::Now(|server, words| {
            let removed = server.simulation.level.map.remove_link(words[0]).is_some();
            tell_removal(server, "link", words[0], removed)
        }),
    },
    Command {
        usage: "region add NAME X,Y,Z X,Y,Z [OPTION...]",
        about: "mark a box; enterCost=N, travelCost=N, layers=A,B",
        action: Action::Now(add_region),
    },
    Command { usage: "region list", about: "list the regions", action: Action::Now(list_regions) },
    Command {
        usage: "region remove NAME",
        about: "remove a region",
        action: Action::Now(|server, words| {
            let removed = server.simulation.level.map.remove_region(words[0]).is_some();
            tell_removal(server, "region", words[0], removed)
        }),
    },
    Command {
        usage: "nav update",
        about: "answer once the map holds every edit so far",
        action: Action::Polled(update),
    },
];

/// `key=value` or `key`, with the key in lower case and without dashes.
fn option(word: &str) -> (String, Option<&str>) {
    let (key, value) = word.split_once('=').map_or((word, None), |(key, value)| (key, Some(value)));
    (key.to_lowercase().replace(['-', '_'], ""), value)
}

fn number(word: &str, value: &str) -> Result<Option<f64>, String> {
    value.parse().map(Some).map_err(|_| format!("{word:.60} needs a number after the ="))
}

fn names(value: &str) -> Vec<String> {
    value.split(',').map(str::to_owned).collect()
}

fn add_link(server: &mut Server, words: &[&str]) -> Output {
    let mut options = LinkOptions::default();
    for word in &words[3..] {
        let (key, value) = option(word);
        match (key.as_str(), value) {
            ("cost", Some(value)) => options.cost = number(word, value)?,
            ("oneway", value) => options.one_way = parse(value.unwrap_or("true"))?,
            ("kind", Some(value)) => options.kind = Some(value.into()),
            ("layers", Some(value)) => options.layers = names(value),
            _ => {
                return Err(format!("{word:.60} is none of cost=N, oneWay, kind=K and layers=A,B"));
            }
        }
    }
    let link = options.between(parse(words[1])?, parse(words[2])?)?;
    let line = describe_placed_link(server, words[0], &link);
    server.simulation.level.map.set_link(words[0], link).map_err(|error| error.to_string())?;
    Ok(format!("Set the link {line}{}", remark(server, words[0])))
}

fn add_region(server: &mut Server, words: &[&str]) -> Output {
    let mut options = RegionOptions::default();
    for word in &words[3..] {
        let (key, value) = option(word);
        match (key.as_str(), value) {
            ("entercost", Some(value)) => options.enter_cost = number(word, value)?,
            ("travelcost", Some(value)) => options.travel_cost = number(word, value)?,
            ("layers", Some(value)) => options.layers = names(value),
            _ => {
                return Err(format!(
                    "{word:.60} is none of enterCost=N, travelCost=N and layers=A,B"
                ));
            }
        }
    }
    let region = options.between(parse(words[1])?, parse(words[2])?)?;
    let line = describe_region(words[0], &region);
    server.simulation.level.map.set_region(words[0], region).map_err(|error| error.to_string())?;
    Ok(format!("Set the region {line}{}", remark(server, words[0])))
}

fn remark(server: &Server, name: &str) -> &'static str {
    let is_a_mods = server.simulation.content.declares(name);
    if is_a_mods { "; a mod declares it, so this lasts until a restart" } else { "" }
}

fn tell_removal(server: &Server, sort: &str, name: &str, removed: bool) -> Output {
    if removed {
        Ok(format!("Removed the {sort} {name}{}", remark(server, name)))
    } else {
        Err(format!("there is no {sort} {name:.60}; /{sort} list names them"))
    }
}

fn describe_layers(layers: &[String]) -> String {
    if layers.is_empty() { String::new() } else { format!(", layers {}", layers.join(",")) }
}

fn describe_link(name: &str, link: &Link) -> String {
    let (from, to) = link.ends();
    let way = if link.is_two_way() { "<->" } else { "->" };
    let kind = link_kind_name(link);
    let cost = (link.cost() * 100.0).round() / 100.0;
    format!("{name}: {kind} {from} {way} {to}, cost {cost}{}", describe_layers(link.layers()))
}

fn describe_placed_link(server: &Server, name: &str, link: &Link) -> String {
    let buried = buried_end(link, server.simulation.level.world.blocks());
    describe_link(name, link) + &buried.map(|words| format!("; {words}")).unwrap_or_default()
}

fn describe_region(name: &str, region: &Region) -> String {
    let (min, max) = region.bounds();
    let (enter, travel) = (region.enter_cost(), region.travel_cost());
    let layers = describe_layers(region.layers());
    format!("{name}: {min} to {max}, enter cost {enter}, travel cost {travel}{layers}")
}

fn listing(sort: &str, lines: impl Iterator<Item = String>) -> Output {
    let lines: Vec<_> = lines.collect();
    Ok(if lines.is_empty() { format!("There are no {sort}") } else { lines.join("\n") })
}

fn list_links(server: &mut Server, _: &[&str]) -> Output {
    let links = server.simulation.level.map.links();
    listing("links", links.map(|(name, link)| describe_placed_link(server, name, link)))
}

fn list_regions(server: &mut Server, _: &[&str]) -> Output {
    let regions = server.simulation.level.map.regions();
    listing("regions", regions.map(|(name, region)| describe_region(name, region)))
}

fn update(server: &mut Server, _: &[&str]) -> Result<Pending, String> {
    let edit = server.simulation.level.map.latest_edit();
    pending(move |server| {
        let iteration = server.simulation.level.map.pin();
        iteration.holds(edit).then(|| Ok(format!("Iteration {} holds every edit", iteration.id())))
    })
}
