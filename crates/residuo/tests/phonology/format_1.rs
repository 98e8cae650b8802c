//! Random rules of format 1 keep their meaning when they are opened.

use fastrand::Rng;
use residuo::machine::rules::{Rules, Side, Sweep};
use residuo::machine::{Machine, Mapping};
use residuo::segments::{Sign, Spec};
use residuo::symbol::Symbol;
use residuo::transducer::Support;
use residuo::{Context, Model, Result};
use serde::Serialize;
use serde_json::{Value, json};

/// The features of a to e. The table lacks f, and the symbol after f is unknown.
const VALUES: [&str; 6] = ["++", "+-", "-+", "--", "0-", ""];
const KNOWN: usize = VALUES.len();

#[derive(Debug, Serialize)]
struct Rule {
    effect: Effect,
    conditions: Vec<Condition>,
    sweep: Sweep,
    stems: Vec<Vec<Symbol>>,
    support: u64,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Effect {
    Changes(Vec<Change>),
    Cases(Vec<Case>),
    Agree { targets: Class, features: Vec<usize>, opposite: bool },
}

#[derive(Debug, Serialize)]
struct Case {
    triggers: Class,
    changes: Vec<Change>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Change {
    Replace(Symbol, Vec<Symbol>),
    Insert(Vec<Symbol>),
    Delete(Class),
    Shift(Class, Vec<Spec>),
}

#[derive(Debug, Serialize)]
struct Condition {
    place: (Side, Reach),
    class: Class,
    tier: Option<Tier>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Tier {
    Of(Class),
    BlockedBy(Class),
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Reach {
    Step(u8),
    Nearest,
    Farthest,
}

#[derive(Clone, Debug, Default, Serialize)]
struct Class {
    features: Option<Vec<Spec>>,
    with: Vec<Symbol>,
    without: Vec<Symbol>,
    edge: bool,
}

fn open(rules: Value) -> Result<Model> {
    let inventory = json!({"attested": [0, 1, 2, 3, 4], "features": ["x", "y"], "values": VALUES});
    let file = json!({
        "format_version": 1,
        "learner": {"name": "auto", "options": {}},
        "spelling": {"input": "chars", "output": "chars"},
        "symbols": ["a", "b", "c", "d", "e", "f"],
        "machine": {"kind": "rules", "body": {"rules": rules, "inventory": inventory}},
        "exceptions": {},
    });
    Model::from_bytes(file.to_string().as_bytes())
}

fn rules_of(model: &Model) -> &Rules {
    let Machine::Rules(rules) = model.machine() else { panic!("another kind of machine") };
    rules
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
    let place = ([Side::Left, Side::Right][random.usize(..2)], reaches[random.usize(..5)]);
    let tiers = [None, Some(Tier::Of(class(random))), Some(Tier::BlockedBy(class(random)))];
    let tier = random.choice(tiers).flatten().filter(|_| !matches!(place.1, Reach::Step(_)));
    Condition { place, class: class(random), tier }
}

fn rule(random: &mut Rng) -> Rule {
    let mut conditions: Vec<_> = (0..random.usize(..4)).map(|_| condition(random)).collect();
    let sweep = [Sweep::Simultaneous, Sweep::LeftToRight, Sweep::RightToLeft][random.usize(..3)];
    let stems = if random.u8(..5) == 0 { 8 } else { 0 };
    let stems: Vec<_> = (0..stems).map(|_| word(random, 1..4, KNOWN)).collect();
    let stem_side = if sweep == Sweep::RightToLeft { Side::Right } else { Side::Left };
    for condition in conditions.iter_mut().filter(|it| !stems.is_empty() && it.place.0 == stem_side)
    {
        // All that the learner asked on the side of a stem.
        condition.place.1 = Reach::Nearest;
        condition.class = Class { edge: true, ..Class::default() };
    }
    let has_trigger = !conditions.is_empty() && stems.is_empty();
    let inserts = random.u8(..4) == 0;
    let effect = match random.u8(..4) {
        0 if has_trigger => {
            let case = |_| Case { triggers: class(random), changes: changes(random, inserts) };
            Effect::Cases((0..3).map(case).collect())
        }
        1 if has_trigger => {
            let features = (0..random.usize(1..3)).collect();
            Effect::Agree { targets: class(random), features, opposite: random.bool() }
        }
        _ => Effect::Changes(changes(random, inserts)),
    };
    Rule { effect, conditions, sweep, stems, support: random.u64(..2) }
}

/// Rules as the manual of format 1 described them.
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
        };
        let found = match condition.place.1 {
            Reach::Step(steps)
                if outwards.iter().take(steps.into()).any(|one| one.index() == KNOWN) =>
            {
                return None;
            }
            Reach::Step(steps) => outwards.get(usize::from(steps) - 1).copied(),
            Reach::Nearest => outwards.iter().copied().find(on_tier),
            Reach::Farthest => outwards.iter().copied().rfind(on_tier),
        };
        has(&condition.class, found).then_some(found)
    }

    fn outcome(rule: &Rule, target: Option<Symbol>, sides: [&[Symbol]; 2]) -> Option<Vec<Symbol>> {
        let found = rule.conditions.iter().map(|one| find(one, sides[one.place.0 as usize]));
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
        };
        changes.iter().find_map(|change| match change {
            Change::Insert(output) => target.is_none().then(|| output.clone()),
            Change::Replace(from, output) => (target? == *from).then(|| output.clone()),
            Change::Delete(class) => has(class, Some(target?)).then(Vec::new),
            Change::Shift(class, specs) => shifted(target?, specs).filter(|_| has(class, target)),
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
    let (context, mut changed) = (Context::default(), 0);
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let old: Vec<Rule> = (0..random.usize(..3)).map(|_| rule(random)).collect();
        let model = open(json!(old)).unwrap();
        let (rules, alphabet) = (rules_of(&model), model.names().alphabet);
        let text = rules.summary(model.names());
        let stages = rules.stages(alphabet, &context).unwrap();
        let (mut rewriter, mut output) = (rules.rewriter(alphabet), Vec::new());
        for _ in 0..60 {
            let symbols = random.usize(5..=KNOWN + 1);
            let input = word(random, 0..9, symbols);
            let wanted = old.iter().fold(input.clone(), |word, rule| plain::apply(rule, &word));
            let support = rewriter.rewrite(&input, &mut output);
            assert_eq!(output, wanted, "{input:?} under {text}, from {old:?}");
            let (mut word, mut staged) = (input.clone(), Some(Support::Attested));
            for stage in &stages {
                staged = staged.max(stage.rewrite(&word, &mut output));
                word.clone_from(&output);
            }
            assert_eq!((&word, staged), (&wanted, support), "{input:?} under {text}, from {old:?}");
            changed += usize::from(wanted != input);
        }
    }
    assert!(changed > 15_000, "the rules changed only {changed} words");
}

#[test]
fn damaged_rules_are_refused() {
    let sound = r#"{"effect":{"changes":[{"shift":[{"with":[1]},[[1,"+"]]]}]},"conditions":[{"place":["left",{"step":2}],"class":{}}],"support":1}"#;
    let check = |text: &str| open(json!([serde_json::from_str::<Value>(text).unwrap()]));
    check(sound).unwrap();
    for (part, damaged, phrase) in [
        ("[1]", "[6]", "a symbol that is not listed"),
        ("[1,", "[2,", "a feature that is not listed"),
        (":2}", ":0}", "out of reach"),
        (r#""support""#, r#""stems":[[]],"support""#, "an empty stem"),
        (r#"[{"shift""#, r#"[{"insert":[0]},{"shift""#, "both inserts and rewrites"),
    ] {
        let fault = check(&sound.replace(part, damaged)).unwrap_err().to_string();
        assert!(fault.contains(phrase), "{fault}");
    }
}
