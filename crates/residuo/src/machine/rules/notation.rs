//! Rules as a phonologist writes them: `[-son] → [-voi] / _ #`.

use super::{Case, Change, Class, Condition, Effect, Place, Reach, Rule, Side, Sweep, Tier};
use crate::report::listed;
use crate::segments::{Sign, Spec};
use crate::symbol::{Symbol, distinct};
use crate::text::Names;

/// The variables that stand for the values of agreeing features.
const VARIABLES: [char; super::MAX_AGREEING] = ['α', 'β', 'γ', 'δ'];
/// The variable that stands for a whole trigger.
const VARIABLE: &str = "Xᵢ";
/// Symbols that are quoted, because the notation uses them too.
const RESERVED: [&str; 15] =
    ["#", "_", "/", "…", "∅", "→", "{", "}", "[", "]", ",", ";", "any", "not", "stem"];

/// Writes rules.
#[derive(Clone, Copy)]
pub(super) struct Notation<'a> {
    pub names: Names<'a>,
    pub features: &'a [String],
    /// The most items of one list that are written out.
    pub most: usize,
}

impl Notation<'_> {
    /// One line for each case of a rule, or one for all if they differ only in their one trigger.
    pub fn formulas(&self, rule: &Rule) -> Vec<String> {
        self.with_variable(rule).map_or_else(|| self.cases(rule), |formula| vec![formula])
    }

    fn with_variable(&self, rule: &Rule) -> Option<String> {
        let Effect::Cases(cases) = &rule.effect else { return None };
        let listing = |with: Vec<Symbol>| Class { with, ..Class::default() };
        let sole = |case: &Case| {
            case.triggers.with.first().copied().filter(|&only| case.triggers == listing(vec![only]))
        };
        let triggers: Vec<Symbol> = cases.iter().map(sole).collect::<Option<_>>()?;
        let target = |change: &Change| {
            if let Change::Replace(target, _) = change { Some(*target) } else { None }
        };
        let targets = distinct(rule.changes().into_iter().filter_map(target));
        let each_case = |changes: &dyn Fn(Symbol) -> Vec<Change>| {
            cases.iter().zip(&triggers).all(|(case, &trigger)| case.changes == changes(trigger))
        };
        let copies = |trigger| {
            let others = targets.iter().filter(|&&target| target != trigger);
            others.map(|&target| Change::Replace(target, vec![trigger])).collect()
        };
        let change = if cases.len() < 2 || rule.conditions[0].class != Class::anything() {
            return None;
        } else if each_case(&|trigger| vec![Change::Replace(trigger, Vec::new())]) {
            format!("{VARIABLE} → ∅")
        } else if each_case(&|trigger| vec![Change::Insert(vec![trigger])]) {
            format!("∅ → {VARIABLE}")
        } else if each_case(&copies) {
            format!("{} → {VARIABLE}", self.class(&listing(targets.clone())))
        } else {
            return None;
        };
        let environment = self.environment(rule, VARIABLE.to_owned());
        let triggers = self.class(&listing(triggers));
        Some(format!("{change} / {environment}, for {VARIABLE} in {triggers}"))
    }

    fn cases(&self, rule: &Rule) -> Vec<String> {
        let trigger = rule.conditions.first().map(|condition| &condition.class);
        let formula = |change: String, trigger: Option<String>| match trigger {
            Some(trigger) => format!("{change} / {}", self.environment(rule, trigger)),
            None => change,
        };
        match &rule.effect {
            Effect::Changes(changes) => {
                vec![formula(self.changes(changes), trigger.map(|class| self.class(class)))]
            }
            Effect::Cases(cases) => {
                let narrowing = trigger.filter(|&class| *class != Class::anything());
                let within =
                    narrowing.map_or_else(String::new, |class| format!("∩{}", self.class(class)));
                let triggers = |case: &Case| Some(self.class(&case.triggers) + &within);
                let line = |case: &Case| formula(self.changes(&case.changes), triggers(case));
                cases.iter().map(line).collect()
            }
            Effect::Agree { targets, features, opposite } => {
                let values = |sign: &str| -> Vec<String> {
                    let value =
                        |(name, &at): (_, &usize)| format!("{sign}{name}{}", self.features[at]);
                    VARIABLES.iter().zip(features).map(value).collect()
                };
                let taken = values(if *opposite { "-" } else { "" }).join(" ");
                let trigger = trigger.map(|class| self.class_with(class, values("")));
                vec![formula(format!("{} → [{taken}]", self.class(targets)), trigger)]
            }
        }
    }

    /// What the formulas leave out: tiers, blockers and the direction.
    pub fn remarks(&self, rule: &Rule) -> Vec<String> {
        let distant: Vec<&Condition> =
            rule.conditions.iter().filter(|condition| !condition.place.is_local()).collect();
        let remark = |condition: &&Condition| {
            let Place { side, reach } = condition.place;
            let end = if side == Side::Left { "first" } else { "last" };
            let side = if side == Side::Left { "left" } else { "right" };
            let remark = match &condition.tier {
                None => "at any distance".to_owned(),
                Some(Tier::Of(tier)) if reach == Reach::Farthest => {
                    format!("set off by the word's {end} {}", self.class(tier))
                }
                Some(Tier::BlockedBy(others)) if reach == Reach::Farthest => {
                    format!("unless {} comes {end}", self.class(others))
                }
                Some(Tier::Of(tier)) => format!("on the tier {}", self.class(tier)),
                Some(Tier::BlockedBy(blockers)) => format!("blocked by {}", self.class(blockers)),
            };
            if distant.len() > 1 { format!("{remark} to the {side}") } else { remark }
        };
        let stems = listed(rule.stems.iter().map(|stem| self.names.quote(stem)), ", ", self.most);
        let sweep = match rule.sweep {
            Sweep::RightToLeft if !stems.is_empty() => {
                Some(format!("for words that end in {stems}"))
            }
            _ if !stems.is_empty() => Some(format!("for words that begin with {stems}")),
            _ if rule.is_guess() => Some("a guess for what is left".to_owned()),
            Sweep::Simultaneous => None,
            Sweep::LeftToRight => Some("iterating from the left".to_owned()),
            Sweep::RightToLeft => Some("iterating from the right".to_owned()),
        };
        distant.iter().map(remark).chain(sweep).collect()
    }

    /// The conditions of a rule, with `trigger` for the class of the first.
    fn environment(&self, rule: &Rule, trigger: String) -> String {
        let classes = rule.conditions.iter().skip(1).map(|condition| self.class(&condition.class));
        let places = rule.conditions.iter().map(|condition| condition.place);
        let mut parts: Vec<(Place, String)> =
            places.zip([trigger].into_iter().chain(classes)).collect();
        let stem_side = if rule.sweep == Sweep::RightToLeft { Side::Right } else { Side::Left };
        for (place, class) in parts.iter_mut().filter(|_| !rule.stems.is_empty()) {
            if place.side == stem_side && class == "#" {
                "stem".clone_into(class);
            }
        }
        for place in rule.skipped_places() {
            let may_be_past_edge = rule.conditions.iter().all(|other| {
                let beyond =
                    other.place.is_local() && other.place.side == place.side && other.place > place;
                !beyond || other.class.edge
            });
            parts.push((place, if may_be_past_edge { "(any)" } else { "any" }.to_owned()));
        }
        framed(parts)
    }

    fn changes(&self, changes: &[Change]) -> String {
        let change = |change: &Change| match change {
            Change::Replace(target, output) => {
                format!("{} → {}", self.symbol(*target), self.string(output))
            }
            Change::Insert(output) => format!("∅ → {}", self.string(output)),
            Change::Delete(targets) => format!("{} → ∅", self.class(targets)),
            Change::Shift(targets, values) => {
                format!("{} → [{}]", self.class(targets), self.specs(values).join(" "))
            }
        };
        listed(changes.iter().map(change), ", ", self.most)
    }

    fn class(&self, class: &Class) -> String {
        self.class_with(class, Vec::new())
    }

    /// A class whose members also have the values in `bundle`.
    fn class_with(&self, class: &Class, mut bundle: Vec<String>) -> String {
        let list = |symbols: &[Symbol]| {
            listed(symbols.iter().map(|&symbol| self.symbol(symbol)), " ", self.most)
        };
        let has_variables = !bundle.is_empty();
        if !has_variables && class.features == Some(Vec::new()) {
            let left_out = Class { with: class.without.clone(), ..Class::default() };
            return match (class.without.is_empty(), class.edge) {
                (true, false) => "any".to_owned(),
                (true, true) => "(any)".to_owned(),
                (false, false) => format!("not {}", self.class(&left_out)),
                (false, true) => format!("(not {})", self.class(&left_out)),
            };
        }
        bundle.extend(self.specs(class.features.as_deref().unwrap_or_default()));
        let bundle = format!("[{}]", bundle.join(" "));
        let mut items = Vec::new();
        if class.features.is_some() {
            items.push(bundle);
        } else if has_variables {
            items.push(format!("{bundle} among"));
        }
        items.extend((!class.with.is_empty()).then(|| list(&class.with)));
        items.extend((class.edge && !has_variables).then(|| "#".to_owned()));
        if !class.without.is_empty() {
            items.push(format!("except {}", list(&class.without)));
        }
        let is_single = items.len() == 1 && class.with.len() <= 1;
        if is_single { items.remove(0) } else { format!("{{{}}}", items.join(" ")) }
    }

    fn specs(&self, specs: &[Spec]) -> Vec<String> {
        let sign = |spec: &Spec| match spec.sign {
            Sign::Plus => '+',
            Sign::Minus => '-',
            Sign::Either => '±',
        };
        specs.iter().map(|spec| format!("{}{}", sign(spec), self.features[spec.feature])).collect()
    }

    fn string(&self, symbols: &[Symbol]) -> String {
        match symbols {
            [] => "∅".to_owned(),
            [only] => self.symbol(*only),
            _ => self.names.quote_output(symbols),
        }
    }

    fn symbol(&self, symbol: Symbol) -> String {
        match self.names.item(symbol) {
            name if RESERVED.contains(&name.as_str()) => format!("'{name}'"),
            name => name,
        }
    }
}

/// Classes in their places around the target, as in `a _ b and c … _`.
fn framed(mut parts: Vec<(Place, String)>) -> String {
    parts.sort_by_key(|&(place, _)| place);
    // Each frame is a left and a right side, read outwards. A side that is taken, by local
    // conditions or a distant one, sends a further condition to the next frame.
    let mut frames: Vec<[Vec<String>; 2]> = Vec::new();
    for (Place { side, reach }, class) in parts {
        let taken = if let Reach::Step(steps) = reach { usize::from(steps) - 1 } else { 0 };
        let free = frames.iter().position(|frame| frame[side as usize].len() == taken);
        let frame = free.unwrap_or_else(|| {
            frames.push(Default::default());
            frames.len() - 1
        });
        let row = &mut frames[frame][side as usize];
        row.resize(taken, "any".to_owned());
        row.push(match (reach, side) {
            (Reach::Step(_), _) => class,
            (_, Side::Left) => format!("{class} …"),
            (_, Side::Right) => format!("… {class}"),
        });
    }
    let written = frames.into_iter().map(|[left, right]| {
        let items = left.into_iter().rev().chain(["_".to_owned()]).chain(right);
        items.collect::<Vec<_>>().join(" ")
    });
    written.collect::<Vec<_>>().join(" and ")
}
