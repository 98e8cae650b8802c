//! Finding a long-distance condition: which letters trigger, which block, and which are passed over.
//!
//! One reading of the sites gives the effect of every change of one letter's role. Roles are
//! climbed from a few starts, and the result is then rounded to classes with short names.

use super::draft::Test;
use super::judge::Judge;
use super::set::{EDGE, Gains, LETTERS, Letter, Set};
use super::sites::{Layout, Site};
use crate::machine::rules::{Place, Reach};

/// The most steps of one climb.
const STEPS: usize = 24;
/// How many times a result is rounded, while that helps.
const ROUNDINGS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Passed,
    Blocks,
    Triggers,
}

const ROLES: [Role; 3] = [Role::Passed, Role::Blocks, Role::Triggers];

/// The gain of a test, and for each role what giving it to one letter would add.
struct Outlook {
    gain: f32,
    changes: [Gains; 3],
}

impl Outlook {
    fn change(&self, letter: Letter, role: Role) -> f32 {
        self.changes[role as usize][usize::from(letter)]
    }
}

/// For each site, the different letters on one side of it in the order in which a test meets them.
pub struct Trails<'a> {
    judge: &'a Judge<'a>,
    place: Place,
    /// Each trail ends with [`EDGE`].
    letters: Vec<Letter>,
    /// Where each trail starts, and the gain of its site.
    sites: Vec<(u32, f32)>,
}

impl<'a> Trails<'a> {
    pub fn new(judge: &'a Judge<'a>, layout: &Layout<'_>, sites: &[Site], place: Place) -> Self {
        let mut trails = Self { judge, place, letters: Vec::new(), sites: Vec::new() };
        let (mut side, mut last_seen) = (Vec::new(), [usize::MAX; LETTERS]);
        for (index, site) in sites.iter().enumerate() {
            trails.sites.push((trails.letters.len() as u32, site.gain));
            side.clear();
            side.extend(layout.outwards(site, place.0));
            if place.1 == Reach::Farthest {
                side.reverse();
            }
            let is_new = |&found: &Letter| {
                std::mem::replace(&mut last_seen[usize::from(found)], index) != index
            };
            trails.letters.extend(side.iter().copied().filter(is_new));
            trails.letters.push(EDGE);
        }
        judge.spend(2 * trails.letters.len());
        trails
    }

    /// The letter that each site finds on a tier.
    pub fn found(&self, tier: Set) -> impl Iterator<Item = Letter> {
        let mut stops = [false; LETTERS];
        tier.with(EDGE).iter().for_each(|letter| stops[usize::from(letter)] = true);
        self.judge.spend(2 * self.sites.len());
        self.sites.iter().map(move |&(start, _)| {
            let mut trail = self.letters[start as usize..].iter().copied();
            trail.find(|&letter| stops[usize::from(letter)]).unwrap_or(EDGE)
        })
    }

    fn tally(&self, tier: Set) -> Gains {
        let mut gains = [0.0; LETTERS];
        for (found, (_, gain)) in self.found(tier).zip(&self.sites) {
            gains[usize::from(found)] += gain;
        }
        gains
    }

    /// The best class on a given tier, with the gain of that test less its cost.
    fn on_tier(&self, tier: Set) -> (Test, f32) {
        let gains = self.tally(tier);
        let class = self.judge.book.choose(&gains).set & tier.with(EDGE);
        let test = Test { place: self.place, class, tier };
        (test, class.total(&gains) - self.judge.book.test_bits(&test))
    }

    fn valued(&self, test: Test) -> (Test, f32) {
        (test, test.class.total(&self.tally(test.tier)) - self.judge.book.test_bits(&test))
    }

    /// The best test that is reached from no tier, from `own`, and from the likeliest broad tiers.
    pub fn search(&self, own: Set) -> (Test, f32) {
        let book = self.judge.book;
        let start = |tier: Set| {
            let gains = self.tally(tier);
            let class = tier.with(EDGE).filter(|letter| gains[usize::from(letter)] > 0.0);
            (Test { place: self.place, class, tier }, class.total(&gains))
        };
        let broad = book.broad_classes().chain([own]).map(start);
        let mut starts = vec![start(Set::EMPTY).0];
        starts.extend(broad.max_by(|one, other| one.1.total_cmp(&other.1)).map(|best| best.0));
        starts.extend((self.place.1 == Reach::Nearest).then(|| start(book.all).0));
        let results = starts.into_iter().map(|test| self.improve(test));
        results.reduce(better).expect("a start")
    }

    /// The best test near `test`, with its gain less its cost.
    pub fn improve(&self, test: Test) -> (Test, f32) {
        let mut best = better(self.valued(test), self.valued(self.climb(test)));
        for _ in 0..ROUNDINGS {
            let rounded = self.rounded(best.0);
            if rounded.1 <= best.1 {
                break;
            }
            best = rounded;
        }
        best
    }

    /// Changes roles while that gains more than it costs to list a departure from the first tier.
    fn climb(&self, start: Test) -> Test {
        let book = self.judge.book;
        let price = |letter, role| {
            let departs = letter != EDGE && start.tier.has(letter) == (role == Role::Passed);
            if departs { book.letter_bits } else { 0.0 }
        };
        let value = |test: &Test, outlook: &Outlook| {
            let departures = (test.tier - start.tier) | (start.tier - test.tier);
            outlook.gain - book.letter_bits * departures.len() as f32
        };
        let (mut test, mut outlook) = (start, self.outlook(&start));
        for _ in 0..STEPS {
            let best_move = |letter| {
                let now = price(letter, role_of(&test, letter));
                let worth =
                    |role| (outlook.change(letter, role) - price(letter, role) + now, letter, role);
                let roles = ROLES[usize::from(letter == EDGE)..].iter().copied();
                roles.map(worth).max_by(|one, other| one.0.total_cmp(&other.0))
            };
            let mut moves: Vec<_> = book.all.with(EDGE).iter().filter_map(best_move).collect();
            moves.retain(|&(worth, ..)| worth > 0.01);
            moves.sort_by(|one, other| other.0.total_cmp(&one.0));
            let Some(&(surest, ..)) = moves.first() else { break };
            // Moves seldom interfere, so the strong ones are first tried together.
            let strong = moves.iter().take_while(|&&(worth, ..)| 4.0 * worth >= surest).count();
            let promised = value(&test, &outlook) + surest;
            let after = |count: usize| {
                let next =
                    moves[..count].iter().fold(test, |test, step| recast(test, step.1, step.2));
                (next, self.outlook(&next))
            };
            let together = after(strong);
            let kept = strong == 1 || value(&together.0, &together.1) >= promised;
            (test, outlook) = if kept { together } else { after(1) };
        }
        test
    }

    /// The best of the tests with short names that do about what `test` does.
    fn rounded(&self, test: Test) -> (Test, f32) {
        let (book, outlook) = (self.judge.book, self.outlook(&test));
        let changes = |letter| ROLES.map(|role| outlook.change(letter, role));
        let tier = book.choose(&book.all.gains(|letter| {
            let [passed, blocks, triggers] = changes(letter);
            blocks.max(triggers) - passed
        }));
        let class = book.choose(&book.all.with(EDGE).gains(|letter| {
            let [passed, blocks, triggers] = changes(letter);
            triggers - if letter == EDGE { blocks } else { passed.max(blocks - book.letter_bits) }
        }));
        let blockers = book.choose(&(book.all - class.set).gains(|letter| {
            let [passed, blocks, _] = changes(letter);
            blocks - passed
        }));
        let stops = (class.set | blockers.set).without(EDGE);
        let blocked = self.valued(Test { place: self.place, class: class.set, tier: stops });
        better(better(self.on_tier(test.tier), blocked), self.on_tier(tier.set))
    }

    fn outlook(&self, test: &Test) -> Outlook {
        let mut roles = [Role::Passed; LETTERS];
        for letter in test.tier.with(EDGE).iter() {
            roles[usize::from(letter)] = role_of(test, letter);
        }
        let mut outlook = Outlook { gain: 0.0, changes: [[0.0; LETTERS]; 3] };
        for &(start, gain) in &self.sites {
            let trail = &self.letters[start as usize..];
            let stop = |from: usize| {
                let stops = |&letter: &Letter| roles[usize::from(letter)] != Role::Passed;
                let at = from + trail[from..].iter().position(stops).expect("an edge");
                (at, roles[usize::from(trail[at])] == Role::Triggers)
            };
            let (at, holds) = stop(0);
            let (upsetting, change) =
                if holds { (Role::Blocks, -gain) } else { (Role::Triggers, gain) };
            for &letter in &trail[..=at] {
                outlook.changes[upsetting as usize][usize::from(letter)] += change;
            }
            if trail[at] != EDGE && stop(at + 1).1 != holds {
                outlook.changes[Role::Passed as usize][usize::from(trail[at])] += change;
            }
            outlook.gain += if holds { gain } else { 0.0 };
        }
        self.judge.spend(2 * self.letters.len());
        outlook
    }
}

/// The one that is worth more, or else the first.
pub fn better<T>(one: (T, f32), other: (T, f32)) -> (T, f32) {
    if other.1 > one.1 + 0.001 { other } else { one }
}

fn role_of(test: &Test, letter: Letter) -> Role {
    match (test.class.has(letter), test.tier.with(EDGE).has(letter)) {
        (true, _) => Role::Triggers,
        (false, true) => Role::Blocks,
        (false, false) => Role::Passed,
    }
}

fn recast(Test { place, class, tier }: Test, letter: Letter, role: Role) -> Test {
    let class = if role == Role::Triggers { class.with(letter) } else { class.without(letter) };
    let tier = if role == Role::Passed { tier.without(letter) } else { tier.with(letter) };
    Test { place, class, tier: tier.without(EDGE) }
}
