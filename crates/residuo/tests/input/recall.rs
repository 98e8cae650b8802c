//! A model reads a file like its training file in the same way.

use residuo::model::ApplyOptions;
use residuo::morph::Task;
use residuo::{Context, Learner, Model};
use serde_json::json;

use crate::queries::queries;
use crate::reading::{Reading, csv, has_all, text};

/// The model of a file, after saving and loading it.
fn model_of(reading: &Reading, learner: &str) -> Model {
    let learner = Learner::all().into_iter().find(|it| it.name() == learner).unwrap();
    let learned = residuo::learn(&learner, &reading.sources, &reading.options, &Context::default());
    Model::from_bytes(&learned.unwrap().0.to_bytes()).unwrap()
}

#[track_caller]
fn asked(reading: Reading, model: &Model) -> Vec<String> {
    let (asked, ended) = queries(&reading, model);
    ended.unwrap();
    asked
}

#[test]
fn a_model_is_right_on_its_own_file_with_no_options() {
    let raw = "2024-03-01 09:00:01 INFO job-7 opened\n2024-03-01 09:00:02 INFO job-7 closed\n";
    for (file, learner, options) in [
        (
            csv("order,step,n\n1,b,2\n1,a,1\n"),
            "sl",
            json!({"case_column": "order", "event_column": "step", "order_column": "n"}),
        ),
        (csv("b,1\na,1\n"), "sl", json!({"case_column": "2", "event_column": "1"})),
        (csv("case,event,time\n1,b,2\n1,a,1\n"), "sl", json!({"file_order": true})),
        (
            csv("case,event,time\n1,b,01/02/2024\n1,a,02/01/2024\n"),
            "sl",
            json!({"time_format": "%d/%m/%Y"}),
        ),
        (text(raw), "sl", json!({"pattern": "job-\\d+"})),
        (text("x\tab\tap\ny\tba\tba\n"), "ostia", json!({"columns": ["2", "3"]})),
        (text("UF\tSF\nab\tap\n"), "ostia", json!({"columns": ["SF", "UF"]})),
        (text("ab,ap\nba,ba\n"), "ostia", json!({"format": "csv"})),
        (text("ab P\nba B A\n"), "ostia", json!({"format": "dictionary"})),
        (text("ab\tgood\nba\tbad\n"), "rpni", json!({"positive": ["good"]})),
        (csv("lang,form\nx,ab\ny,ba\n"), "sl", json!({"filter": ["lang=x"], "columns": ["form"]})),
        (csv("a,b\nc,d\n"), "sl", json!({"format": "lines"})),
        (text("Wort\nab\n"), "sl", json!({"header": true})),
    ] {
        let model = model_of(&file.with(options.clone()), learner);
        let scores = model.test(file.sources[0].clone()).unwrap();
        assert_eq!(scores.accuracy, 1.0, "{options}");
        assert_eq!(
            asked(file.clone(), &model),
            asked(file.with(options.clone()), &model),
            "{options}"
        );
        assert_eq!(asked(file, &model).len() as u64, scores.total, "{options}");
    }
}

#[test]
fn remembered_columns_are_found_by_name_and_leave_other_files_alone() {
    let file = csv("meaning,deep,shallow\ncat,ab,ap\n")
        .with(json!({"columns": ["2", "3"], "header": true}));
    let model = model_of(&file, "ostia");
    assert_eq!(asked(text("deep\tmeaning\nab\tcat\n"), &model), ["2 ab"]);
    assert_eq!(asked(text("dog\tba\tpa\n"), &model), ["1 ba"]);
    assert_eq!(asked(text("SF\tfreq\tUF\nap\t1\tab\n"), &model), ["2 ab"]);
    assert_eq!(asked(text("ab\ndeep\n"), &model), ["1 ab", "2 deep"]);
    assert_eq!(asked(text("deep\n"), &model), ["1 deep"]);
}

#[test]
fn apply_refuses_what_learn_would_and_says_how_it_read_a_table() {
    let model = model_of(&text("ab\tap\n"), "ostia");
    has_all(&queries(&text("cat\tab\tap\n"), &model).1.unwrap_err().to_string(), &["column 3"]);
    let report = |file: Reading| {
        let (options, context) = (ApplyOptions::default(), Context::default());
        residuo::apply(&model, &file.sources[0], &file.options, &options, &context, |_, _| Ok(()))
            .unwrap()
            .to_string()
    };
    assert_eq!(report(text("ab\n\nba\n")), "");
    has_all(
        &report(text("gloss\tunderlying\ncat\tab\n")),
        &["inputs: underlying; not used: gloss"],
    );
    has_all(&report(text("# new words\n/ab/\n")), &["1 comment", "/…/ taken off"]);
}

#[test]
fn analysis_takes_the_column_of_forms() {
    let rows = "walk\tV;PST\twalked\nwalk\tV;PRS\twalks\n";
    let model = model_of(&text(rows), "morph");
    let options = ApplyOptions { task: Some(Task::Analyse), ..ApplyOptions::default() };
    for file in [
        rows,
        "walk\twalked\tV;PST\nwalk\twalks\tV;PRS\n",
        "tags\tform\tlemma\nV;PST\twalked\twalk\n",
    ] {
        let mut lines = String::new();
        residuo::apply(
            &model,
            &text(file).sources[0],
            &Default::default(),
            &options,
            &Context::default(),
            |applier, batch| {
                batch.iter().try_for_each(|query| applier.write_line(query, &mut lines))
            },
        )
        .unwrap();
        assert!(lines.starts_with("walk V;PST\n"), "{lines}");
    }
}

#[test]
fn a_saved_model_still_knows_its_columns() {
    let saved = include_bytes!("../learners/fixtures/version-2/remembered-log.json");
    let log = csv("shop,order,step,on\nx,1,b,01/02/2024\ny,1,c,03/01/2024\nx,1,a,02/01/2024\n");
    assert_eq!(asked(log, &Model::from_bytes(saved).unwrap()), ["2 1: a b"]);
}
