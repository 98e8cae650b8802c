//! From the rules of format 1 to clauses that give the same answers.

use fixedbitset::FixedBitSet;

use super as old;
use super::{Effect, MAX_STEP, Place, Reach};
use crate::machine::rules::check::Bounds;
use crate::machine::rules::{
    Base, Boundaries, Change, Class, Clause, Element, Environment, Feature, Inventory, Piece, Rule,
    Rules, Segment, Segments, Side, Sweep, Tier, Variable,
};
use crate::symbol::{Alphabet, Symbol, distinct};

type Migrated<T> = Result<T, &'static str>;

impl old::Rules {
    /// The same rules in today's form, or what is wrong with them.
    pub fn migrate(self, alphabet: &Alphabet) -> Result<Rules, String> {
        let old::Inventory { attested, features, values } = self.inventory;
        let inventory = Inventory {
            attested: Some(attested),
            features,
            values,
            boundaries: Boundaries::Segments,
            closed: true,
            ..Inventory::default()
        };
        let bounds = inventory.check(alphabet.len())?;
        let migration = Migration { segments: &Segments::new(alphabet, &inventory), bounds };
        let mut rules = Vec::new();
        for (rule, number) in self.rules.iter().zip(1..) {
            rules.push(migration.rule(rule).map_err(|fault| format!("rule {number} {fault}"))?);
        }
        rules.retain(|rule| !rule.clauses.is_empty());
        Ok(Rules { rules, inventory })
    }
}

struct Migration<'a> {
    segments: &'a Segments<'a>,
    bounds: Bounds,
}

/// What a condition accepts: a segment, and perhaps the edge.
#[derive(Clone)]
struct Sought {
    segment: Segment,
    edge: bool,
}

impl Sought {
    fn element(self) -> Element {
        match (self.segment.class.terms.is_empty(), self.edge) {
            (true, true) => Element::WordEdge,
            (false, true) => Element::from(self.segment).or_edge(),
            (_, false) => self.segment.into(),
        }
    }
}

impl Migration<'_> {
    fn rule(&self, rule: &old::Rule) -> Migrated<Rule> {
        if rule.stems.iter().any(Vec::is_empty) {
            return Err("has an empty stem");
        }
        let mut clauses = Vec::new();
        let trigger = rule.conditions.first().map(|it| self.sought(&it.class)).transpose()?;
        match (&rule.effect, trigger) {
            (Effect::Changes(changes), trigger) => {
                clauses.push(self.clause(rule, self.changes(changes)?, trigger)?);
            }
            (_, None) => return Err("has no trigger"),
            (Effect::Agree { targets, features, opposite }, Some(trigger)) => {
                if features.len() > Variable::LETTERS.into() {
                    return Err("has too many features");
                }
                let variable = |(&column, letter)| Variable::new(letter, column);
                let variables: Vec<Variable> = features.iter().zip(0..).map(variable).collect();
                let taken = variables.iter().map(|&it| Variable { opposite: *opposite, ..it });
                let change = Change::new(self.class(targets)?, [Piece::agreeing(taken.collect())]);
                let trigger = Sought { segment: trigger.segment.binding(variables), edge: false };
                clauses.push(self.clause(rule, vec![change], Some(trigger))?);
            }
            (Effect::Cases(cases), Some(trigger)) => {
                clauses = self.cases(rule, cases, trigger)?;
            }
        }
        clauses.retain(|clause| !clause.changes.is_empty());
        let new = Rule::new(clauses);
        let everywhere = rule.conditions.is_empty() && rule.stems.is_empty();
        let guess = rule.support == 0 && everywhere && !new.inserts();
        let (sweep, support, example) = (rule.sweep, rule.support, rule.example.clone());
        Ok(Rule { sweep, guess, support, example, ..new })
    }

    /// A clause for each case, with the triggers that no earlier case has.
    fn cases(&self, rule: &old::Rule, cases: &[old::Case], first: Sought) -> Migrated<Vec<Clause>> {
        let mut unclaimed = self.segments.members(&first.segment.class);
        if let Some((change, triggers)) = by_identity(cases) {
            let class = self.within(self.checked(triggers)?, &unclaimed);
            let trigger = Sought { segment: Segment::from(class).indexed(1), edge: false };
            return Ok(vec![self.clause(rule, vec![change], Some(trigger))?]);
        }
        let mut edge = first.edge;
        let mut clauses = Vec::new();
        for case in cases {
            let class = self.within(self.class(&case.triggers)?, &unclaimed);
            unclaimed.difference_with(&self.segments.members(&class));
            let trigger = Sought { segment: class.into(), edge: edge && case.triggers.edge };
            edge &= !case.triggers.edge;
            clauses.push(self.clause(rule, self.changes(&case.changes)?, Some(trigger))?);
        }
        Ok(clauses)
    }

    /// A shift did not count as a change of the segments that it left alone, so a later one could.
    fn changes(&self, changes: &[old::Change]) -> Migrated<Vec<Change>> {
        let mut migrated = Vec::new();
        let mut later = FixedBitSet::with_capacity(self.bounds.symbols);
        for change in changes.iter().rev() {
            let change = match change {
                old::Change::Insert(output) => Change::insert(output.clone()),
                old::Change::Replace(target, output) => {
                    Change::new(self.checked(Class::from(*target))?, output.clone())
                }
                old::Change::Delete(targets) => Change::delete(self.class(targets)?),
                old::Change::Shift(targets, values) => {
                    let class = self.class(targets)?;
                    let stays =
                        |&it: &Symbol| self.segments.counterpart(it, values).unwrap_or(it) == it;
                    let shared = &self.segments.members(&class) & &later;
                    let class = class.without(shared.ones().map(Symbol::new).filter(stays));
                    Change::new(class, [Piece::shifted(values.clone())])
                }
            };
            if let [target] = &change.target[..] {
                later.union_with(&self.segments.members(&target.class));
            }
            migrated.push(change);
        }
        migrated.reverse();
        Ok(migrated)
    }

    /// The changes under the conditions of a rule, of which the first seeks `trigger`.
    fn clause(
        &self,
        rule: &old::Rule,
        changes: Vec<Change>,
        mut trigger: Option<Sought>,
    ) -> Migrated<Clause> {
        let stem_side = if rule.sweep == Sweep::RightToLeft { Side::Right } else { Side::Left };
        let mut has_stems = rule.stems.is_empty();
        // Each frame holds what is sought at each step to the left, and to the right.
        let mut frames: Vec<[Vec<Option<Sought>>; 2]> = Vec::new();
        let mut distant = Vec::new();
        for condition in &rule.conditions {
            let sought = trigger.take().map_or_else(|| self.sought(&condition.class), Ok)?;
            let Place { side, reach } = condition.place;
            if side == stem_side && !rule.stems.is_empty() {
                distant.push(self.after_stems(rule, condition, sought)?);
                has_stems = true;
            } else if let Reach::Step(steps) = reach {
                if !(1..=MAX_STEP).contains(&steps) || condition.tier.is_some() {
                    return Err("has a local condition that is out of reach or has a tier");
                }
                let (side, at) = (side as usize, usize::from(steps) - 1);
                let is_free =
                    |frame: &[Vec<Option<_>>; 2]| frame[side].get(at).is_none_or(Option::is_none);
                let frame = frames.iter().position(is_free).unwrap_or(frames.len());
                frames.resize_with(frames.len().max(frame + 1), Default::default);
                let row = &mut frames[frame][side];
                row.resize(row.len().max(at + 1), None);
                row[at] = Some(sought);
            } else {
                distant.push(self.distant(condition, sought)?);
            }
        }
        if !has_stems {
            distant.push(Environment::outwards(stem_side, stem_pattern(rule)));
        }
        let mut environments = Vec::new();
        for [left, right] in frames {
            let left = local(left).into_iter().rev().collect();
            environments.push(Environment::new(left, local(right)));
        }
        for environment in distant {
            join(&mut environments, environment);
        }
        Ok(Clause::new(changes, environments))
    }

    fn distant(&self, condition: &old::Condition, sought: Sought) -> Migrated<Environment> {
        let own = self.class(&condition.class)?;
        let found = self.segments.members(&own);
        let has_values = |symbol: usize| {
            sought.segment.variables.iter().all(|variable| match variable.feature {
                Feature::Column(at) => self.segments.sign(Symbol::new(symbol), at).is_some(),
                _ => true,
            })
        };
        // Unless every member of the class will do, the nearest that does not must stop the search.
        let is_whole =
            self.segments.members(&sought.segment.class) == found && found.ones().all(has_values);
        let is_nearest = condition.place.reach == Reach::Nearest;
        let tier = match &condition.tier {
            Some(old::Tier::Of(tier)) => Some(Tier::Of(self.class(tier)?)),
            Some(old::Tier::BlockedBy(others)) if is_whole && is_nearest => {
                Some(Tier::BlockedBy(self.class(others)?))
            }
            Some(old::Tier::BlockedBy(others)) => {
                let stops = &found | &self.segments.members(&self.class(others)?);
                Some(Tier::Of(Class::listing(stops.ones().map(Symbol::new))))
            }
            None if is_whole && is_nearest && sought.edge == condition.class.edge => None,
            None => Some(Tier::Of(own)),
        };
        let side = condition.place.side;
        let pattern = if is_nearest {
            vec![Element::Stretch, sought.element()]
        } else {
            let mut members = vec![Element::any_number_of(Base::Any), sought.segment.into()];
            if sought.edge {
                members = vec![Element::Optional(
                    Environment::outwards(side, members).side(side).to_vec(),
                )];
            }
            [members, vec![Element::WordEdge]].concat()
        };
        Ok(Environment { tier, ..Environment::outwards(side, pattern) })
    }

    /// The one kind of condition that the learner gave to stems: no stop comes after the stem.
    fn after_stems(
        &self,
        rule: &old::Rule,
        condition: &old::Condition,
        sought: Sought,
    ) -> Migrated<Environment> {
        if condition.place.is_local()
            || !sought.edge
            || !self.segments.members(&self.class(&condition.class)?).is_clear()
        {
            return Err("has stems, and looks for more than the stem on their side");
        }
        let environment = Environment::outwards(condition.place.side, stem_pattern(rule));
        Ok(match &condition.tier {
            Some(old::Tier::Of(stops) | old::Tier::BlockedBy(stops)) => {
                environment.limited(Tier::BlockedBy(self.class(stops)?))
            }
            None => environment,
        })
    }

    fn sought(&self, class: &old::Class) -> Migrated<Sought> {
        Ok(Sought { segment: self.class(class)?.into(), edge: class.edge })
    }

    fn class(&self, class: &old::Class) -> Migrated<Class> {
        let natural = class.features.clone().map(Class::with_values).unwrap_or_default();
        self.checked(natural.with(class.with.clone()).without(class.without.clone()))
    }

    fn checked(&self, class: Class) -> Migrated<Class> {
        self.bounds.class(&class).map(|()| class)
    }

    fn within(&self, class: Class, allowed: &FixedBitSet) -> Class {
        let members = self.segments.members(&class);
        class.without(members.difference(allowed).map(Symbol::new))
    }
}

/// What is sought at each step, from the target outwards. A step with no condition takes anything.
fn local(steps: Vec<Option<Sought>>) -> Vec<Element> {
    let mut inwards: Vec<Element> = Vec::new();
    let mut may_be_past_edge = true;
    for sought in steps.into_iter().rev() {
        let mut sought = sought.unwrap_or(Sought { segment: Base::Any.into(), edge: true });
        may_be_past_edge &= sought.edge;
        sought.edge = may_be_past_edge;
        inwards.push(sought.element());
    }
    inwards.reverse();
    inwards
}

/// `# {stems} …`, from the target outwards. Of two stems that start alike, the shorter counted.
fn stem_pattern(rule: &old::Rule) -> Vec<Element> {
    let covers = |short: &Vec<Symbol>, long: &Vec<Symbol>| match rule.sweep {
        Sweep::RightToLeft => short != long && long.ends_with(short),
        _ => short != long && long.starts_with(short),
    };
    let shortest = rule.stems.iter().filter(|stem| !rule.stems.iter().any(|it| covers(it, stem)));
    let stems = shortest.map(|stem| stem.iter().map(|&symbol| symbol.into()).collect());
    vec![Element::Stretch, Element::choice(stems), Element::WordEdge]
}

/// Puts a distant condition in the free side of a local one, where that means the same.
fn join(environments: &mut Vec<Environment>, mut new: Environment) {
    let is_free = |it: &&mut Environment| {
        let has_stretch =
            it.left.contains(&Element::Stretch) || it.right.contains(&Element::Stretch);
        let fits = if new.left.is_empty() { it.right.is_empty() } else { it.left.is_empty() };
        fits && it.tier.is_none() && !has_stretch && !matches!(new.tier, Some(Tier::Of(_)))
    };
    match environments.iter_mut().find(is_free) {
        Some(local) => {
            local.left.append(&mut new.left);
            local.right.append(&mut new.right);
            local.tier = new.tier;
        }
        None => environments.push(new),
    }
}

/// One change with an index, and its triggers, for cases that differ only in their one trigger.
fn by_identity(cases: &[old::Case]) -> Option<(Change, Class)> {
    let sole = |case: &old::Case| {
        let only = *case.triggers.with.first()?;
        (case.triggers == old::Class { with: vec![only], ..old::Class::default() }).then_some(only)
    };
    let triggers: Vec<Symbol> = cases.iter().map(sole).collect::<Option<_>>()?;
    let target = |change: &old::Change| {
        if let old::Change::Replace(target, _) = change { Some(*target) } else { None }
    };
    let targets = distinct(cases.iter().flat_map(|case| &case.changes).filter_map(target));
    let each_case = |changes: &dyn Fn(Symbol) -> Vec<old::Change>| {
        cases.iter().zip(&triggers).all(|(case, &trigger)| case.changes == changes(trigger))
    };
    let copies = |trigger| {
        let others = targets.iter().filter(|&&target| target != trigger);
        others.map(|&target| old::Change::Replace(target, vec![trigger])).collect()
    };
    let change = if cases.len() < 2 {
        return None;
    } else if each_case(&|trigger| vec![old::Change::Replace(trigger, Vec::new())]) {
        Change::delete(Segment::from(Base::Any).indexed(1))
    } else if each_case(&|trigger| vec![old::Change::Insert(vec![trigger])]) {
        Change::insert([Piece::copy(1)])
    } else if each_case(&copies) {
        Change::new(Class::listing(targets.clone()), [Piece::copy(1)])
    } else {
        return None;
    };
    Some((change, Class::listing(triggers)))
}
