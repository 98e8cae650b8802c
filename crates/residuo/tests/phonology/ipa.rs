//! The built-in features.

use std::collections::BTreeSet;

use residuo::segments::ipa::{self, FEATURES, Tradition};
use residuo::segments::{Sign, Spec, Value};
use unicode_normalization::UnicodeNormalization;

const IPA: Tradition = Tradition::Ipa;

fn specs(text: &str) -> Vec<Spec> {
    let spec = |spec: &str| {
        let named = ipa::feature(&spec[1..]).expect(spec);
        let sign = if spec.starts_with('+') != named.opposite { Sign::Plus } else { Sign::Minus };
        Spec { feature: named.feature, sign }
    };
    text.split(' ').map(spec).collect()
}

fn values(symbol: &str) -> Vec<Value> {
    IPA.values(symbol).expect(symbol)
}

fn has(symbol: &str, class: &str) -> bool {
    let table = IPA.table([symbol]);
    let name = table.segments.names().next().expect(symbol);
    specs(class).iter().all(|&spec| table.has(name, spec))
}

fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split(' ').map(|pair| pair.split_once('>').unwrap())
}

#[test]
fn the_segments_of_the_chart_are_distinct_and_spelt_as_themselves() {
    for tradition in [IPA, Tradition::Americanist] {
        let chart = tradition.chart();
        let rows: BTreeSet<_> = chart.iter().map(|it| tradition.values(it).expect(it)).collect();
        assert_eq!(rows.len(), chart.len());
        for symbol in &chart {
            let row = tradition.values(symbol).unwrap();
            assert_eq!(tradition.spell(&row, "").as_ref(), Some(symbol));
        }
    }
}

#[test]
fn diacritics_apply_to_their_base() {
    for (symbols, class) in [
        ("aː a: ā aa áː ãː aɪ a͡ɪ", "+syl +low +long"),
        ("kʰ kʷʰ kʰʷ ʰk kʰː", "-son -cont +dorsal +sg -voiced"),
        ("tʲ kʲ pʲ ś", "+high -back +front +palatalized"),
        ("tʃ t͡ʃ t͜ʃ ʧ č tᶴ", "-cont +delrel +strid -ant -voi"),
        ("ts tˢ dᶻʰ t̪͡s̪", "-cont +delrel +strid +ant"),
        ("ᵐb mb m͡b ⁿd ᵑɡ ndʒ", "+prenasal -son +voice"),
        ("á ˈa ǘ ɨ́ ń ˌa", "+stress"),
        ("n̩ l̩ r̩", "+syllabic +cons"),
        ("n̥ ŋ̊ r̥̃ ʍ", "+sonorant +voiceless"),
        ("kʼ k' t͡sʼ ɓ a̰", "+c.g."),
        ("ṭ ḍ ṛ ʂ", "+cor -ant +retroflex"),
        ("ü ö ø y", "+syl -back +round +ATR"),
    ] {
        for symbol in symbols.split(' ') {
            assert!(has(symbol, class), "{symbol} is not [{class}]");
            assert_eq!(values(symbol), values(&symbol.nfd().collect::<String>()));
        }
    }
    assert_eq!(values("g"), values("ɡ"));
    assert_eq!(Tradition::Americanist.values("y"), IPA.values("j"));
}

#[test]
fn other_symbols_have_no_values() {
    for symbol in
        ["", "A", "N", "AH0", "1", "+", ".", "ˈ", "ː", "ʰ", "ж", "α", "한", "sh", "pl", "ta"]
    {
        assert_eq!(IPA.values(symbol), None, "{symbol}");
    }
}

#[test]
fn usual_partners_differ_in_one_feature() {
    for (change, partners) in [
        ("+voice", "p>b t>d k>g s>z f>v t͡ʃ>d͡ʒ tʃ>dʒ č>ǰ tˢ>dᶻ ʦ>ʣ ṭ>ḍ pʲ>bʲ n̥>n mp>mb tt>dd"),
        ("+cont", "k>x g>ɣ p>ɸ q>χ kʷ>xʷ"),
        ("+high", "e>i o>u ɛ>ɪ ö>ü é>í e:>i: ē>ī ẽ́ː>ĩ́ː"),
        ("+tense", "ɪ>i ʊ>u ɛ>e ɔ>o"),
        ("+back", "y>u ø>o i>ɯ æ>a"),
        ("+round", "ɯ>u i>y k>kʷ kʰ>kʷʰ"),
        ("+syl", "j>i w>u n>n̩"),
        ("+stress", "a>á aː>áː ü>ǘ ai>ái"),
        ("+long", "a>aː t>tː á>áː"),
        ("+nasal", "a>ã á>ã́ w>w̃"),
        ("+spread", "p>pʰ t͡ʃ>t͡ʃʰ"),
    ] {
        let undoing = change.replace('+', "-");
        for (from, to) in pairs(partners) {
            let to: String = to.nfc().collect();
            assert_eq!(IPA.changed(from, &specs(change)).as_ref(), Some(&to), "{from} {change}");
            assert_eq!(IPA.changed(&to, &specs(&undoing)).unwrap(), from.nfc().collect::<String>());
            let (from, to) = (values(from), values(&to));
            assert_eq!(from.iter().zip(&to).filter(|(one, other)| one != other).count(), 1);
        }
    }
}

#[test]
fn dependent_features_follow() {
    for (change, partners) in [
        ("+nasal", "d>n b>m g>ŋ t>n k>ŋ"),
        ("-nasal", "n>d m>b"),
        ("+cont", "t>s t͡ʃ>ʃ"),
        ("-cont", "s>t f>p θ>t ʃ>t͡ʃ"),
        ("-anterior", "s>ʃ t>ʈ"),
        ("+anterior", "ʃ>s ɲ>n"),
        ("+high -back", "t>tʲ k>kʲ p>pʲ u>y"),
        ("+palatalized", "t>tʲ k>kʲ"),
        ("-palatalized", "tʲ>t kʲ>k"),
        ("+lateral", "r>l n>l"),
        ("-lateral", "l>r"),
        ("+labial", "n>m k>p"),
        ("+dorsal", "n>ŋ t>k"),
        ("-back", "ɨ>i ɑ>æ"),
        ("+low", "e>æ"),
        ("-syl", "í>j e>e̯"),
        ("+tap", "t>ɾ d>ɾ"),
        ("+stress", "à>á"),
        ("+round", "iˤ>yˤ e̞>ø̞"),
    ] {
        for (from, to) in pairs(partners) {
            assert_eq!(IPA.changed(from, &specs(change)).as_deref(), Some(to), "{from} {change}");
        }
    }
    assert_eq!(IPA.changed("a", &specs("+tense")), None);
    assert_eq!(Tradition::Americanist.changed("i", &specs("-syl")).unwrap(), "y");
    assert_eq!(Tradition::Americanist.changed("u", &specs("-back")).unwrap(), "ü");
    let distance = |to| ipa::distance(&values("i"), &specs("+back"), &values(to));
    assert!(distance("ɯ") == Some(0) && distance("ɨ") > Some(0) && distance("u").is_none());
}

#[test]
fn a_nasal_takes_the_nearest_place() {
    for (other, nasal) in pairs("p>m f>ɱ t>n θ>n tʲ>n k>ŋ kʷ>ŋ kʲ>ŋ c>ɲ tʃ>ɲ ʈ>ɳ q>ɴ kp>ŋ͡m")
    {
        assert_eq!(IPA.moved("n", &values(other)).as_deref(), Some(nasal), "before {other}");
    }
    assert_eq!(IPA.moved("ń", &values("b")).unwrap(), "ḿ");
    assert_eq!(IPA.moved("n", &values("h")), None);
}

#[test]
fn sonority_rises_from_stops_to_vowels() {
    let scale = ["t", "s", "n", "l", "j", "a"].map(|symbol| ipa::sonority(&values(symbol)));
    assert_eq!(scale, [0, 1, 2, 3, 4, 5]);
}

#[test]
fn a_change_of_any_symbol_has_the_new_value() {
    let mut rng = fastrand::Rng::with_seed(1);
    let chart = IPA.chart();
    let signs: Vec<char> =
        "ːʰʲʷˤʼ\u{303}\u{301}\u{300}\u{325}\u{329}\u{32A}\u{323}\u{31E}\u{361}ˢˈⁿiš"
            .chars()
            .collect();
    let mut changed = 0;
    for _ in 0..3000 {
        let mut symbol = rng.choice(&chart).unwrap().clone();
        symbol.extend((0..rng.u8(0..4)).map(|_| rng.choice(&signs).unwrap()));
        let (sign, opposite) =
            rng.choice([(Sign::Plus, Value::Minus), (Sign::Minus, Value::Plus)]).unwrap();
        let change = [Spec { feature: rng.usize(..FEATURES.len()), sign }];
        if let Some(result) = IPA.changed(&symbol, &change) {
            assert_ne!(values(&result)[change[0].feature], opposite, "{symbol} {change:?}");
            assert!(ipa::distance(&values(&symbol), &change, &values(&result)).is_some());
            changed += usize::from(result != symbol);
        }
    }
    assert!(changed > 300, "{changed}");
}
