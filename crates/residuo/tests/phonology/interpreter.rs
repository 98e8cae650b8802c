//! Rules as the manual describes them, run by trying every way in which a pattern could match.
//! It knows only the language of `random_rules`, and uses nothing of the library but its types.

use std::collections::{BTreeMap, BTreeSet};

use residuo::machine::rules::{
    Base, Boundaries, Change, Class, Clause, Element, Environment, Feature, Piece, Rule, RuleFile,
    Segment, Side, Source, Sweep, Syllable, Syllables, Term, Tier, Variable,
};
use residuo::segments::{Sign, Spec};

use crate::random_rules::{FEATURES, MARKS, SEGMENTS, UNKNOWN, value};

/// A syllable boundary that was worked out.
const BREAK: &str = "|";

pub struct Interpreter<'a>(pub &'a RuleFile);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Name {
    Sign(u8),
    Place(u8),
    Index(u8),
}

/// `+` or `-` for a sign, and otherwise a symbol.
type Binding<'a> = BTreeMap<Name, &'a str>;

fn is_segment(symbol: &str) -> bool {
    !MARKS.contains(&symbol) && symbol != BREAK
}

fn is_vowel(symbol: &str) -> bool {
    value(symbol, "syl") == Some(true)
}

fn is_boundary(symbol: &str) -> bool {
    symbol == "." || symbol == BREAK
}

fn name_of(variable: &Variable) -> Name {
    match variable.feature {
        Feature::Column(_) => Name::Sign(variable.letter),
        Feature::Place => Name::Place(variable.letter),
    }
}

fn names(segment: &Segment) -> Vec<Name> {
    segment.variables.iter().map(name_of).chain(segment.index.map(Name::Index)).collect()
}

impl<'a> Interpreter<'a> {
    /// The output for a word. `agrees` says whether a rule makes each change that it could.
    pub fn derive(&self, word: &[&'a str], agrees: &mut dyn FnMut(&Rule) -> bool) -> Vec<&'a str> {
        let mut word = word.to_vec();
        for rule in &self.0.rules.rules {
            if rule.needs_syllables() {
                word = self.syllabified(&word);
            }
            word = self.sweep(rule, word, agrees);
            word.retain(|&symbol| symbol != BREAK);
        }
        word.retain(|&symbol| {
            symbol != "+" || self.0.rules.inventory.boundaries == Boundaries::Kept
        });
        word
    }

    fn syllabified(&self, word: &[&'a str]) -> Vec<&'a str> {
        let is_marked =
            word.contains(&".") || self.0.rules.inventory.syllables == Syllables::Marked;
        let at: Vec<usize> = (0..word.len()).filter(|&at| is_segment(word[at])).collect();
        let mut breaks = BTreeSet::new();
        for (position, &own) in at.iter().enumerate() {
            let is_stressed = word[own + 1..].iter().find(|&&it| it != "+") == Some(&"ˈ");
            let before_consonant = at.get(position + 1).is_some_and(|&next| !is_vowel(word[next]));
            if is_stressed && (is_marked || before_consonant) {
                breaks.insert(position);
            }
        }
        let vowels: Vec<usize> = (0..at.len()).filter(|&it| is_vowel(word[at[it]])).collect();
        for pair in vowels.windows(2).filter(|_| !is_marked) {
            if breaks.range(pair[0]..pair[1]).next().is_none() {
                let onset =
                    |last: usize| Vec::from_iter(at[last + 1..pair[1]].iter().map(|&it| word[it]));
                breaks.extend((pair[0]..pair[1]).find(|&last| self.is_onset(&onset(last))));
            }
        }
        let mut marked = word.to_vec();
        breaks.iter().rev().for_each(|&last| marked.insert(at[last] + 1, BREAK));
        marked
    }

    fn is_onset(&self, consonants: &[&str]) -> bool {
        let sonority =
            |it: &&str| Some(if value(it, "nasal")? { 2 } else { 3 * u8::from(value(it, "son")?) });
        match &self.0.rules.inventory.syllables {
            _ if consonants.len() < 2 => true,
            Syllables::Onsets(listed) => listed.iter().any(|onset| {
                onset.iter().map(|&it| self.0.alphabet.name(it)).eq(consonants.iter().copied())
            }),
            // With no row in the table, the unknown symbol has no sonority.
            _ => consonants.iter().map(sonority).is_sorted_by(|a, b| a.is_some() && a < b),
        }
    }

    fn sweep(
        &self,
        rule: &Rule,
        mut word: Vec<&'a str>,
        agrees: &mut dyn FnMut(&Rule) -> bool,
    ) -> Vec<&'a str> {
        let is_backwards = rule.sweep == Sweep::RightToLeft;
        if is_backwards {
            word.reverse();
        }
        let bindings: Vec<_> = rule.clauses.iter().map(|it| self.bindings(it)).collect();
        let (mut output, mut at) = (Vec::new(), 0);
        while at <= word.len() {
            let behind = if rule.sweep == Sweep::Simultaneous { &word[..at] } else { &output[..] };
            let behind: Vec<&str> = behind.iter().rev().copied().collect();
            let mut read = 0;
            if let Some((length, written)) = self.first_match(rule, &bindings, &behind, &word[at..])
                && (written == word[at..at + length] || agrees(rule))
            {
                output.extend(written);
                read = length;
            }
            output.extend(word.get(at).filter(|_| read == 0));
            at += read.max(1);
        }
        if is_backwards {
            output.reverse();
        }
        output
    }

    /// How many symbols of `ahead` change, and what they become, in the order of the sweep.
    fn first_match(
        &self,
        rule: &Rule,
        bindings: &[Vec<Binding<'a>>],
        behind: &[&'a str],
        ahead: &[&'a str],
    ) -> Option<(usize, Vec<&'a str>)> {
        for (clause, bindings) in rule.clauses.iter().zip(bindings) {
            for binding in bindings {
                for change in &clause.changes {
                    let Some((length, written)) = self.change(rule, change, binding, ahead) else {
                        continue;
                    };
                    let mut sides = [behind, &ahead[length..]];
                    if rule.sweep == Sweep::RightToLeft {
                        sides.reverse();
                    }
                    if self.holds(clause, binding, sides, length == 0) {
                        return Some((length, written));
                    }
                }
            }
        }
        None
    }

    fn bindings(&self, clause: &Clause) -> Vec<Binding<'a>> {
        let mut bindings = vec![Binding::new()];
        for name in clause.segments().flat_map(names).collect::<BTreeSet<_>>() {
            let fits = |symbol: &&str| {
                clause.segments().any(|it| names(it).contains(&name) && self.could_be(it, symbol))
            };
            let values: Vec<&str> = match name {
                Name::Sign(_) => vec!["+", "-"],
                _ => self.0.alphabet.names().filter(fits).collect(),
            };
            let with = |binding: &Binding<'a>, value| {
                binding.clone().into_iter().chain([(name, value)]).collect()
            };
            bindings = bindings
                .iter()
                .flat_map(|it| values.iter().map(move |&value| with(it, value)))
                .collect();
        }
        bindings
    }

    fn change(
        &self,
        rule: &Rule,
        change: &Change,
        binding: &Binding<'a>,
        ahead: &[&'a str],
    ) -> Option<(usize, Vec<&'a str>)> {
        let spelt = |pieces: &[Piece], target| {
            let mut spelt: Vec<&str> =
                pieces.iter().map(|it| self.spell(it, target, binding)).collect();
            if rule.sweep == Sweep::RightToLeft {
                spelt.reverse();
            }
            spelt
        };
        if change.target.is_empty() {
            return Some((0, spelt(&change.result, "")));
        }
        let long_targets =
            || rule.changes().filter(|it| it.target.len() > 1).flat_map(|it| &it.target);
        let is_passed =
            |symbol| !is_segment(symbol) && !long_targets().any(|it| self.has(&it.class, symbol));
        let mut places: Vec<usize> = (0..change.target.len()).collect();
        if rule.sweep == Sweep::RightToLeft {
            places.reverse();
        }
        let (mut read, mut written) = (0, Vec::new());
        for place in places {
            while read > 0 && is_passed(ahead.get(read)?) {
                written.push(ahead[read]);
                read += 1;
            }
            let symbol =
                *ahead.get(read).filter(|it| self.is(&change.target[place], it, binding))?;
            let count = change.result.len();
            let end = if place + 1 == change.target.len() { count } else { count.min(place + 1) };
            written.extend(spelt(&change.result[place.min(end)..end], symbol));
            read += 1;
        }
        Some((read, written))
    }

    fn spell(&self, piece: &Piece, target: &'a str, binding: &Binding<'a>) -> &'a str {
        let source = match piece.source {
            Source::Symbol(symbol) => self.0.alphabet.name(symbol),
            Source::Target => target,
            Source::Index(index) => binding[&Name::Index(index)],
        };
        let mut wanted = FEATURES.map(|feature| value(source, feature));
        piece.values.iter().for_each(|it| wanted[it.feature] = Some(it.sign == Sign::Plus));
        for variable in &piece.variables {
            let bound = binding[&name_of(variable)];
            match variable.feature {
                Feature::Column(column) => {
                    wanted[column] = Some((bound == "+") != variable.opposite)
                }
                Feature::Place => {
                    wanted[7..].copy_from_slice(&[value(bound, "labial"), value(bound, "coronal")])
                }
            }
        }
        let is_wanted = |symbol: &&str| FEATURES.map(|feature| value(symbol, feature)) == wanted;
        SEGMENTS.into_iter().map(|(name, _)| name).find(is_wanted).unwrap_or(source)
    }

    fn has(&self, class: &Class, symbol: &str) -> bool {
        let has = |Term { base, values }: &Term| {
            let meets = |&Spec { feature, sign }: &Spec| {
                value(symbol, FEATURES[feature])
                    .is_some_and(|it| sign == Sign::Either || it == (sign == Sign::Plus))
            };
            values.iter().all(meets)
                && match *base {
                    Base::Any => is_segment(symbol),
                    Base::Vowel => is_vowel(symbol),
                    Base::Consonant => is_segment(symbol) && !is_vowel(symbol),
                    Base::Named(at) => self.has(&self.0.rules.inventory.classes[at].class, symbol),
                    Base::Symbol(own) => self.0.alphabet.name(own) == symbol,
                }
        };
        class.terms.iter().any(has) && !class.except.iter().any(has)
    }

    fn could_be(&self, segment: &Segment, symbol: &str) -> bool {
        let has_value = |variable: &Variable| match variable.feature {
            Feature::Column(column) => value(symbol, FEATURES[column]).is_some(),
            Feature::Place => value(symbol, "labial").is_some(),
        };
        self.has(&segment.class, symbol)
            && segment.variables.iter().all(has_value)
            && (symbol != UNKNOWN || segment.index.is_none())
    }

    fn is(&self, segment: &Segment, symbol: &str, binding: &Binding<'_>) -> bool {
        let agrees = |variable: &Variable| {
            let bound = binding[&name_of(variable)];
            match variable.feature {
                Feature::Column(at) => {
                    value(symbol, FEATURES[at]) == Some((bound == "+") != variable.opposite)
                }
                Feature::Place => value(symbol, "labial") == value(bound, "labial"),
            }
        };
        self.could_be(segment, symbol)
            && segment.variables.iter().all(agrees)
            && segment.index.is_none_or(|index| binding[&Name::Index(index)] == symbol)
    }

    /// Whether every environment holds. Both `sides` run away from the target.
    fn holds(
        &self,
        clause: &Clause,
        binding: &Binding<'a>,
        sides: [&[&'a str]; 2],
        inserts: bool,
    ) -> bool {
        let follows = clause.environments.iter().any(|it| self.ends_in_boundary(&it.left));
        let near = if follows { Side::Left } else { Side::Right };
        let (near_word, far_word) = (sides[near as usize], sides[near.opposite() as usize]);
        if inserts && far_word.first().is_some_and(|it| !is_segment(it)) {
            return false;
        }
        let juncture = &near_word[..near_word.iter().take_while(|it| !is_segment(it)).count()];
        let is_at_edge = inserts && (far_word.is_empty() || juncture.len() == near_word.len());
        clause.environments.iter().all(|environment| {
            [Side::Left, Side::Right].into_iter().all(|side| {
                let shared = (inserts && side != near).then_some(juncture);
                let is_at_edge = is_at_edge && (side != near || far_word.is_empty());
                let word = sides[side as usize];
                let walk = Walk {
                    rules: self,
                    clause,
                    environment,
                    binding,
                    side,
                    word,
                    shared,
                    is_at_edge,
                };
                let ends = walk.pattern(environment.side(side), BTreeSet::from([Place::default()]));
                ends.into_iter().any(|end| walk.ends(end))
            })
        })
    }

    fn ends_in_boundary(&self, pattern: &[Element]) -> bool {
        match pattern.last() {
            Some(Element::Choice(options)) => options.iter().all(|it| self.ends_in_boundary(it)),
            Some(Element::Segment(it)) => {
                it.class.as_symbol().is_some_and(|it| !is_segment(self.0.alphabet.name(it)))
            }
            None | Some(Element::Stretch | Element::Optional(_) | Element::Repeated(_)) => false,
            Some(_) => true,
        }
    }
}

/// How many symbols a pattern has read, and what it asks of the juncture that comes next.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    read: usize,
    edge: bool,
    morpheme: bool,
    syllable: bool,
    stressed: bool,
    unstressed: bool,
}

type Places = BTreeSet<Place>;

/// One side of an environment, against the word on that side.
struct Walk<'a> {
    rules: &'a Interpreter<'a>,
    clause: &'a Clause,
    environment: &'a Environment,
    binding: &'a Binding<'a>,
    side: Side,
    word: &'a [&'a str],
    /// The juncture of an insertion, if it lies on the other side.
    shared: Option<&'a [&'a str]>,
    /// Whether the juncture of an insertion is an edge of the word.
    is_at_edge: bool,
}

impl Walk<'_> {
    fn stops(&self, symbol: &str) -> bool {
        let Some(Tier::Of(class) | Tier::BlockedBy(class)) = &self.environment.tier else {
            return false;
        };
        self.rules.has(class, symbol)
    }

    fn is_on_tier(&self) -> bool {
        matches!(self.environment.tier, Some(Tier::Of(_)))
    }

    /// Whether the symbols from a place up to `end` are a juncture such as it asks for.
    fn is_juncture(&self, from: Place, end: usize) -> bool {
        let is_first = from.read == 0;
        let own = &self.word[from.read..end];
        let marks = self.shared.filter(|_| is_first).unwrap_or(own);
        let is_last = end == self.word.len();
        let is_edge = is_last || is_first && self.is_at_edge;
        // A boundary that blocks may be there only once, and only if it is asked for.
        let asked = from.morpheme && !(is_first && self.is_at_edge) && !is_last;
        own.iter().all(|it| !is_segment(it))
            && own.iter().filter(|it| self.stops(it)).count() <= usize::from(asked)
            && (!from.edge || is_last)
            && (!from.morpheme || is_edge || marks.contains(&"+"))
            && (!from.syllable || is_edge || marks.iter().any(|it| is_boundary(it)))
            && (!from.stressed || marks.contains(&"ˈ"))
            && (!from.unstressed || !marks.contains(&"ˈ"))
    }

    fn ends(&self, from: Place) -> bool {
        let is_whole = |end: usize| self.word.get(end).is_none_or(|it| is_segment(it));
        (from.read..=self.word.len())
            .any(|end| self.is_juncture(from, end) && (!from.unstressed || is_whole(end)))
            || from.morpheme && self.word.last() == Some(&"+") && !from.edge && {
                let longer = [self.word, &["a"]].concat();
                Walk { word: &longer, ..*self }.is_juncture(from, self.word.len())
            }
    }

    /// The places after one more symbol that is `wanted`.
    fn step(&self, places: &Places, wanted: impl Fn(&str) -> bool) -> Places {
        let mut after = Places::new();
        for &from in places {
            for at in (from.read..self.word.len()).filter(|&at| wanted(self.word[at])) {
                if self.is_juncture(from, at) {
                    after.insert(Place { read: at + 1, ..Place::default() });
                }
            }
        }
        after
    }

    fn repeat(&self, mut places: Places, round: impl Fn(&Places) -> Places) -> Places {
        loop {
            let count = places.len();
            places.extend(round(&places));
            if places.len() == count {
                return places;
            }
        }
    }

    fn stretch(&self, places: Places, beyond: Option<&Segment>) -> Places {
        let is_alone =
            |name: &Name| self.clause.segments().filter(|it| names(it).contains(name)).count() == 1;
        let trigger = beyond.filter(|segment| names(segment).iter().any(is_alone));
        let passes = |it: &str| {
            is_segment(it)
                && !self.stops(it)
                && !trigger.is_some_and(|own| self.rules.could_be(own, it))
        };
        self.repeat(places, |places| self.step(places, passes))
    }

    fn pattern(&self, pattern: &[Element], mut places: Places) -> Places {
        let mut outwards: Vec<&Element> = pattern.iter().collect();
        if self.side == Side::Left {
            outwards.reverse();
        }
        for (position, element) in outwards.iter().enumerate() {
            if self.is_on_tier() && element.patterns().is_empty() {
                places = self.stretch(places, None);
            }
            let asking = |ask: fn(Place) -> Place| places.iter().copied().map(ask).collect();
            places = match element {
                Element::WordEdge => asking(|it| Place { edge: true, ..it }),
                Element::MorphemeEdge => asking(|it| Place { morpheme: true, ..it }),
                Element::SyllableEdge => asking(|it| Place { syllable: true, ..it }),
                Element::Segment(segment) => self.step(&places, |it| {
                    self.rules.is(segment, it, self.binding)
                        && (!self.is_on_tier() || self.stops(it))
                }),
                Element::Stretch => {
                    self.stretch(places, outwards.get(position + 1).and_then(|it| it.as_segment()))
                }
                Element::Syllable(wanted) => {
                    places.iter().flat_map(|&it| self.syllable(it, *wanted)).collect()
                }
                Element::Optional(inner) => &self.pattern(inner, places.clone()) | &places,
                Element::Repeated(inner) => {
                    self.repeat(places, |it| self.pattern(inner, it.clone()))
                }
                Element::Choice(options) => {
                    options.iter().flat_map(|it| self.pattern(it, places.clone())).collect()
                }
                other => panic!("no definition of {other:?}"),
            };
        }
        places
    }

    fn syllable(&self, from: Place, wanted: Syllable) -> Places {
        let mut after = Places::new();
        for start in from.read..self.word.len() {
            for end in start + 1..=self.word.len() {
                let mut body = self.word[start..end].to_vec();
                if self.side == Side::Left {
                    body.reverse();
                }
                let Some(nucleus) = body.iter().position(|it| is_vowel(it)) else { continue };
                let is_heavy = nucleus + 1 < body.len() || body[nucleus] == "aː";
                let has_stress = body.contains(&"ˈ") || body.contains(&"á");
                let is_whole = is_segment(body[0])
                    && is_segment(body[body.len() - 1])
                    && !body.iter().any(|it| is_boundary(it));
                if !is_whole
                    || wanted.heavy == Some(!is_heavy)
                    || has_stress && wanted.stressed == Some(false)
                {
                    continue;
                }
                let mut near = Place { syllable: true, ..from };
                let mut far = Place { read: end, syllable: true, ..Place::default() };
                let before = if self.side == Side::Left { &mut far } else { &mut near };
                before.stressed |= wanted.stressed == Some(true) && !has_stress;
                before.unstressed |= wanted.stressed == Some(false);
                after.extend(self.is_juncture(near, start).then_some(far));
            }
        }
        after
    }
}
