//! Random rules, run by the compiled rewriter, by their transducers and by a plain reading.

use fastrand::Rng;
use residuo::Context;
use residuo::machine::rules::{
    Case, Change, Class, Condition, Effect, Inventory, Place, Reach, Rule, Rules, Side, Sweep, Tier,
};
use residuo::machine::{Kind, Mapping, ShowOptions};
use residuo::segments::{Sign, Spec};
use residuo::symbol::{Alphabet, Symbol};
use residuo::text::{Names, Spelling};
use residuo::transducer::Support;

/// The features of a to e. The table lacks f, and the symbol after f is unknown.
const VALUES: [&str; 6] = ["++", "+-", "-+", "--", "0-", ""];
const KNOWN: usize = VALUES.len();

fn alphabet() -> Alphabet {
    Alphabet::of(["a", "b", "c", "d", "e", "f"])
}

fn machine(rules: Vec<Rule>) -> Rules {
    let (features, values) = (vec!["x".into(), "y".into()], VALUES.map(String::from).to_vec());
    Rules { rules, inventory: Inventory { attested: Symbol::all(5).collect(), features, values } }
}

fn word(random: &mut Rng, lengths: std::ops::Range<usize>, symbols: usize) -> Vec<Symbol> {
    (0..random.usize(lengths)).map(|_| Symbol::new(random.usize(..symbols))).collect()
}

fn spec(random: &mut Rng, signs: usize) -> Spec {
    Spec {
        feature: random.usize(..2),
        sign: [Sign::Plus, Sign::Minus, Sign::Either][random.usize(..signs)],
    }
}

fn class(random: &mut Rng) -> Class {
    let features = random.bool().then(|| (0..random.usize(..2)).map(|_| spec(random, 3)).collect());
    let (with, without) = (word(random, 0..4, KNOWN), word(random, 0..2, KNOWN));
    Class { features, with, without, edge: random.bool() }
}

fn changes(random: &mut Rng, inserts: bool) -> Vec<Change> {
    let change = |_| match random.u8(..3) {
        _ if inserts => Change::Insert(word(random, 1..3, KNOWN)),
        0 => Change::Replace(Symbol::new(random.usize(..KNOWN)), word(random, 0..3, KNOWN)),
        1 => Change::Delete(class(random)),
        _ => Change::Shift(class(random), vec![spec(random, 2)]),
    };
    (0..2).map(change).collect()
}

fn condition(random: &mut Rng) -> Condition {
    let reaches = [Reach::Step(1), Reach::Step(2), Reach::Step(3), Reach::Nearest, Reach::Farthest];
    let place = Place {
        side: [Side::Left, Side::Right][random.usize(..2)],
        reach: reaches[random.usize(..5)],
    };
    let tiers = [None, Some(Tier::Of(class(random))), Some(Tier::BlockedBy(class(random)))];
    let tier = random.choice(tiers).flatten().filter(|_| !place.is_local());
    Condition { place, class: class(random), tier }
}

fn rule(random: &mut Rng) -> Rule {
    let conditions: Vec<_> = (0..random.usize(..4)).map(|_| condition(random)).collect();
    let inserts = random.u8(..4) == 0;
    let effect = match random.u8(..4) {
        0 if !conditions.is_empty() => {
            let case = |_| Case { triggers: class(random), changes: changes(random, inserts) };
            Effect::Cases((0..3).map(case).collect())
        }
        1 if !conditions.is_empty() => {
            let features = (0..random.usize(1..3)).collect();
            Effect::Agree { targets: class(random), features, opposite: random.bool() }
        }
        _ => Effect::Changes(changes(random, inserts)),
    };
    let sweep = [Sweep::Simultaneous, Sweep::LeftToRight, Sweep::RightToLeft][random.usize(..3)];
    let stems = if random.u8(..5) == 0 { 8 } else { 0 };
    let stems = (0..stems).map(|_| word(random, 1..4, KNOWN)).collect();
    Rule { effect, conditions, sweep, stems, support: random.u64(..2), example: None }
}

/// Rules as the documentation of their types describes them.
mod plain {
    use super::*;

    fn value(symbol: Symbol, feature: usize) -> Option<Sign> {
        let sign = VALUES.get(symbol.index())?.chars().nth(feature).filter(|&sign| sign != '0')?;
        Some(if sign == '+' { Sign::Plus } else { Sign::Minus })
    }

    fn has(class: &Class, found: Option<Symbol>) -> bool {
        let Some(symbol) = found else { return class.edge };
        let meets = |&Spec { feature, sign }: &Spec| {
            value(symbol, feature).is_some_and(|own| own == sign || sign == Sign::Either)
        };
        let natural = class.features.as_ref().is_some_and(|specs| specs.iter().all(meets));
        symbol.index() < KNOWN
            && (natural || class.with.contains(&symbol))
            && !class.without.contains(&symbol)
    }

    fn shifted(symbol: Symbol, specs: &[Spec]) -> Option<Vec<Symbol>> {
        let wanted = |feature| {
            let given = specs.iter().find(|spec| spec.feature == feature);
            given.map(|spec| spec.sign).or(value(symbol, feature))
        };
        let fits = |&other: &Symbol| (0..2).all(|feature| value(other, feature) == wanted(feature));
        let other =
            Symbol::all(5).find(fits).filter(|&other| other != symbol && symbol.index() < 5)?;
        Some(vec![other])
    }

    /// What a condition finds among symbols that are listed outwards, if it holds.
    fn find(condition: &Condition, outwards: &[Symbol]) -> Option<Option<Symbol>> {
        let on_tier = |&symbol: &Symbol| match &condition.tier {
            None => has(&condition.class, Some(symbol)),
            Some(Tier::Of(tier)) => has(tier, Some(symbol)),
            Some(Tier::BlockedBy(others)) => {
                has(others, Some(symbol)) || has(&condition.class, Some(symbol))
            }
            Some(other) => panic!("no definition of {other:?}"),
        };
        let found = match condition.place.reach {
            Reach::Step(steps)
                if outwards.iter().take(steps.into()).any(|one| one.index() == KNOWN) =>
            {
                return None;
            }
            Reach::Step(steps) => outwards.get(usize::from(steps) - 1).copied(),
            Reach::Nearest => outwards.iter().copied().find(on_tier),
            Reach::Farthest => outwards.iter().copied().rfind(on_tier),
            other => panic!("no definition of {other:?}"),
        };
        has(&condition.class, found).then_some(found)
    }

    fn outcome(rule: &Rule, target: Option<Symbol>, sides: [&[Symbol]; 2]) -> Option<Vec<Symbol>> {
        let found = rule.conditions.iter().map(|one| find(one, sides[one.place.side as usize]));
        let trigger = found.collect::<Option<Vec<_>>>()?.first().copied().flatten();
        let changes = match &rule.effect {
            Effect::Changes(changes) => changes,
            Effect::Cases(cases) => {
                &cases.iter().find(|case| has(&case.triggers, trigger))?.changes
            }
            Effect::Agree { targets, features, opposite } => {
                let spec = |&feature: &usize| {
                    let plus = (value(trigger?, feature)? == Sign::Plus) != *opposite;
                    Some(Spec { feature, sign: if plus { Sign::Plus } else { Sign::Minus } })
                };
                &vec![Change::Shift(
                    targets.clone(),
                    features.iter().map(spec).collect::<Option<_>>()?,
                )]
            }
            other => panic!("no definition of {other:?}"),
        };
        changes.iter().find_map(|change| match change {
            Change::Insert(output) => target.is_none().then(|| output.clone()),
            Change::Replace(from, output) => (target? == *from).then(|| output.clone()),
            Change::Delete(class) => has(class, Some(target?)).then(Vec::new),
            Change::Shift(class, specs) => shifted(target?, specs).filter(|_| has(class, target)),
            other => panic!("no definition of {other:?}"),
        })
    }

    pub fn apply(rule: &Rule, word: &[Symbol]) -> Vec<Symbol> {
        let backwards = rule.sweep == Sweep::RightToLeft;
        let oriented = |word: &[Symbol]| -> Vec<Symbol> {
            if backwards { word.iter().rev().copied().collect() } else { word.to_vec() }
        };
        let read = oriented(word);
        let stems = rule.stems.iter().filter(|stem| read.starts_with(&oriented(stem)));
        let Some(stem) = stems.map(Vec::len).min().or(rule.stems.is_empty().then_some(0)) else {
            return word.to_vec();
        };
        let (stem, input) = read.split_at(stem);
        let mut output = Vec::new();
        for at in 0..=input.len() {
            let behind = if rule.sweep == Sweep::Simultaneous { &input[..at] } else { &output[..] };
            let behind: Vec<Symbol> = behind.iter().rev().copied().collect();
            let change = |target, ahead| {
                outcome(rule, target, if backwards { [ahead, &behind] } else { [&behind, ahead] })
            };
            output.extend(oriented(&change(None, &input[at..]).unwrap_or_default()));
            if let Some(&symbol) = input.get(at) {
                output.extend(oriented(
                    &change(Some(symbol), &input[at + 1..]).unwrap_or(vec![symbol]),
                ));
            }
        }
        oriented(&[stem, &output].concat())
    }
}

#[test]
fn the_rewriter_and_the_transducers_do_what_the_rules_say() {
    let (alphabet, context, mut changed) = (alphabet(), Context::default(), 0);
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let rules = machine((0..random.usize(..3)).map(|_| rule(random)).collect());
        assert_eq!(rules.check(&alphabet), Ok(()));
        let stages = rules.stages(&alphabet, &context).unwrap();
        let (mut rewriter, mut output) = (rules.rewriter(&alphabet), Vec::new());
        for _ in 0..60 {
            let symbols = random.usize(5..=KNOWN + 1);
            let input = word(random, 0..9, symbols);
            let wanted =
                rules.rules.iter().fold(input.clone(), |word, rule| plain::apply(rule, &word));
            let support = rewriter.rewrite(&input, &mut output);
            assert_eq!(output, wanted, "{input:?} under {rules:?}");
            let (mut word, mut staged) = (input.clone(), Some(Support::Attested));
            for stage in &stages {
                staged = staged.max(stage.rewrite(&word, &mut output));
                word.clone_from(&output);
            }
            assert_eq!((&word, staged), (&wanted, support), "{input:?} under {rules:?}");
            changed += usize::from(wanted != input);
        }
    }
    assert!(changed > 15_000, "the rules changed only {changed} words");
}

#[test]
fn any_rules_survive_saving_and_can_be_shown() {
    let alphabet = alphabet();
    let names = Names { alphabet: &alphabet, spelling: &Spelling::default() };
    for seed in 0..500 {
        let rules = machine(vec![rule(&mut Rng::with_seed(seed))]);
        let saved = serde_json::to_string(&rules).unwrap();
        assert_eq!(serde_json::from_str::<Rules>(&saved).unwrap(), rules);
        let shown = rules.describe(names, &ShowOptions::default(), &Context::default()).unwrap();
        assert_eq!(
            shown.to_string().contains(" _") || shown.to_string().contains("/ _"),
            !rules.rules[0].conditions.is_empty()
        );
    }
}

#[test]
fn damaged_rules_are_refused() {
    let sound = r#"{"effect":{"changes":[{"shift":[{"with":[1]},[[1,"+"]]]}]},"conditions":[{"place":["left",{"step":2}],"class":{}}],"support":1}"#;
    let check = |text: &str| machine(vec![serde_json::from_str(text).unwrap()]).check(&alphabet());
    assert_eq!(check(sound), Ok(()));
    for (part, damaged, phrase) in [
        ("[1]", "[6]", "a symbol that is not listed"),
        ("[1,", "[2,", "a feature that is not listed"),
        (":2}", ":0}", "out of reach"),
        (r#""support""#, r#""stems":[[]],"support""#, "an empty stem"),
        (r#"[{"shift""#, r#"[{"insert":[0]},{"shift""#, "both inserts and rewrites"),
    ] {
        let fault = check(&sound.replace(part, damaged)).unwrap_err();
        assert!(fault.contains(phrase), "{fault}");
    }
}

#[test]
fn a_distant_trigger_is_not_searched_for_again_at_each_target() {
    let trigger = Class { with: vec![Symbol(1)], ..Class::default() };
    let distant = |side, reach| Condition {
        place: Place { side, reach },
        class: trigger.clone(),
        tier: None,
    };
    let conditions = [Side::Left, Side::Right]
        .map(|side| [Reach::Nearest, Reach::Farthest].map(|reach| distant(side, reach)));
    let effect = Effect::Changes(vec![Change::Replace(Symbol(0), vec![Symbol(2)])]);
    let (stems, example, sweep) = Default::default();
    let rules = machine(vec![Rule {
        effect,
        conditions: conditions.concat(),
        sweep,
        stems,
        support: 1,
        example,
    }]);
    let between =
        |symbol| [&[Symbol(1)][..], &vec![Symbol(symbol); 999_998], &[Symbol(1)]].concat();
    let mut output = Vec::new();
    rules.rewriter(&alphabet()).rewrite(&between(0), &mut output);
    assert!(output == between(2));
}
