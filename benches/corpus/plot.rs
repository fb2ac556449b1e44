//! Coverage against time, as SVG.

use std::path::Path;

use plotters::prelude::*;

use crate::Result;

const OURS: RGBColor = RGBColor(0, 114, 178);
const THEIRS: RGBColor = RGBColor(213, 94, 0);
const FONT: (&str, u32) = ("sans-serif", 16);

/// Seconds, and the percentage of branches.
pub type Point = (f64, f64);

/// Each point is a mean over the classes.
pub struct Curves {
    /// A whole run for each budget.
    pub ours: Vec<Point>,
    pub its_search: Vec<Point>,
    pub its_suites: Point,
}

pub fn draw(curves: &Curves, file: &Path) -> Result<()> {
    let area = SVGBackend::new(file, (760, 420)).into_drawing_area();
    area.fill(&WHITE)?;
    let seconds = (0.5..2.0 * curves.its_suites.0).log_scale();
    let mut chart = ChartBuilder::on(&area)
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(54)
        .build_cartesian_2d(
            seconds.with_key_points(vec![1.0, 3.0, 10.0, 30.0, 100.0]),
            0.0..100.0,
        )?;
    (chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .label_style(FONT))
    .x_desc("Seconds a class")
    .y_desc("Branches covered")
    .x_label_formatter(&|it| format!("{it:.0}"))
    .y_label_formatter(&|it| format!("{it:.0}%"))
    .draw()?;
    let line = |style: ShapeStyle| move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style);
    let (ours, theirs) = (OURS.filled().stroke_width(2), THEIRS.stroke_width(2));
    (chart.draw_series(LineSeries::new(curves.ours.clone(), ours).point_size(4))?)
        .label("suitesmith: whole runs, by JaCoCo")
        .legend(line(ours));
    (chart.draw_series([Circle::new(curves.its_suites, 5, THEIRS.filled())])?)
        .label("EvoSuite: a whole run, by JaCoCo")
        .legend(|(x, y)| Circle::new((x + 10, y), 5, THEIRS.filled()));
    (chart.draw_series(LineSeries::new(curves.its_search.clone(), theirs))?)
        .label("EvoSuite: its search alone, by its own count")
        .legend(line(theirs));
    (chart
        .configure_series_labels()
        .position(SeriesLabelPosition::LowerRight))
    .label_font(FONT)
    .background_style(WHITE)
    .draw()?;
    Ok(area.present()?)
}
