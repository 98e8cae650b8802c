//! A plot of accuracy against the amount of training data, which has a logarithmic axis.

use super::svg::{Canvas, GREY, INK, LINE_HEIGHT, Point, point, text_size};
use crate::report::thousands;
use crate::symbol::sorted_set;

/// Okabe and Ito's colours, which stay distinct with the common kinds of colour blindness.
const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const DASHES: [&str; 4] = ["none", "7 4", "2 3", "10 3 2 3"];
const CORNER: Point = Point { x: 84.0, y: 52.0 };
const PLOT: Point = Point { x: 560.0, y: 300.0 };
/// The room between the ends of the axis and the first and last points.
const INSET: f64 = 20.0;
/// The least room between two labels of the horizontal axis.
const TICK_ROOM: f64 = 56.0;

/// One learner's results.
#[derive(Clone, Debug)]
pub struct Series {
    /// What the legend calls it.
    pub name: String,
    /// Sizes of at least 1 in rising order, each with an accuracy from 0 to 1 unless learning failed.
    pub points: Vec<(usize, Option<f64>)>,
}

/// The contents of an SVG file that plots these series.
pub fn plot(title: &str, series: &[Series]) -> String {
    let sizes = sorted_set(series.iter().flat_map(|one| &one.points).map(|point| point.0));
    let log = |size: Option<&usize>| libm::log(size.map_or(1.0, |&size| size as f64));
    let least = log(sizes.first());
    let range = log(sizes.last()) - least;
    let x = |size: usize| {
        let along = if range > 0.0 { (log(Some(&size)) - least) / range } else { 0.5 };
        CORNER.x + INSET + along * (PLOT.x - 2.0 * INSET)
    };

    let mut canvas = Canvas::default();
    canvas.text(point(CORNER.x, 24.0), &format!("fill=\"{INK}\" font-weight=\"bold\""), title);
    let failing =
        series.iter().filter(|one| one.points.iter().any(|point| point.1.is_none())).count();
    let bottom = CORNER.y + PLOT.y + if failing > 0 { 14.0 + 12.0 * failing as f64 } else { 0.0 };
    draw_axes(&sizes, x, bottom, &mut canvas);
    let mut failures_at = CORNER.y + PLOT.y + 20.0;
    let mut legend_at = point(CORNER.x, bottom + 68.0);
    let mut width = PLOT.x.max(1.15 * text_size(&[title.to_owned()]).x);
    for (number, one) in series.iter().enumerate() {
        let colour = COLOURS[number % COLOURS.len()];
        let dashes = DASHES[number % DASHES.len()];
        let pen = format!("stroke=\"{colour}\" stroke-width=\"2\" stroke-dasharray=\"{dashes}\"");
        for run in one.points.split(|point| point.1.is_none()) {
            let places =
                run.iter().filter_map(|&(size, accuracy)| Some(point(x(size), y(accuracy?))));
            draw_line(&places.collect::<Vec<_>>(), &pen, colour, &mut canvas);
        }
        let failed: Vec<f64> =
            one.points.iter().filter(|point| point.1.is_none()).map(|point| x(point.0)).collect();
        for &x in &failed {
            let style = format!("text-anchor=\"middle\" fill=\"{colour}\" font-weight=\"bold\"");
            canvas.text(point(x, failures_at), &style, "×");
        }
        failures_at += if failed.is_empty() { 0.0 } else { 12.0 };
        draw_line(&[legend_at, legend_at + point(36.0, 0.0)], &pen, colour, &mut canvas);
        canvas.text(legend_at + point(48.0, 0.0), &format!("fill=\"{INK}\""), &one.name);
        width = width.max(48.0 + text_size(std::slice::from_ref(&one.name)).x);
        legend_at.y += LINE_HEIGHT + 2.0;
    }
    canvas.finish(point(CORNER.x + width + 24.0, legend_at.y + 4.0))
}

fn y(accuracy: f64) -> f64 {
    CORNER.y + (1.0 - accuracy) * PLOT.y
}

fn draw_axes(sizes: &[usize], x: impl Fn(usize) -> f64, bottom: f64, canvas: &mut Canvas) {
    let rule = |from: Point, to: Point, canvas: &mut Canvas| {
        write!(canvas, "<path d=\"M{from}L{to}\" stroke=\"#dfe3e7\"/>");
    };
    let [left, middle] =
        ["end", "middle"].map(|anchor| format!("text-anchor=\"{anchor}\" fill=\"{GREY}\""));
    for percent in (0..=100).step_by(20) {
        let start = point(CORNER.x, y(f64::from(percent) / 100.0));
        rule(start, start + point(PLOT.x, 0.0), canvas);
        canvas.text(start - point(8.0, 0.0), &left, &format!("{percent}%"));
    }
    if bottom > y(0.0) {
        canvas.text(point(CORNER.x - 8.0, y(0.0) + 20.0), &left, "failed");
    }
    let mut labelled = f64::MAX;
    for &size in sizes.iter().rev() {
        if labelled - x(size) >= TICK_ROOM {
            labelled = x(size);
            rule(point(labelled, CORNER.y), point(labelled, bottom), canvas);
            canvas.text(point(labelled, bottom + 14.0), &middle, &thousands(size));
        }
    }
    canvas.text(point(CORNER.x + PLOT.x / 2.0, bottom + 38.0), &middle, "training rows");
    let turned = format!("{middle} transform=\"translate(20,{}) rotate(-90)\"", y(0.5));
    canvas.text(Point::default(), &turned, "accuracy");
}

fn draw_line(places: &[Point], pen: &str, colour: &str, canvas: &mut Canvas) {
    if places.len() > 1 {
        let points: Vec<String> = places.iter().map(Point::to_string).collect();
        write!(canvas, "<polyline points=\"{}\" fill=\"none\" {pen}/>", points.join(" "));
    }
    for Point { x, y } in places {
        write!(canvas, "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3.5\" fill=\"{colour}\"/>");
    }
}
