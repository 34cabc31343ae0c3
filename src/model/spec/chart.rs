//! What a chart should show. The report fits it to whatever a config sweeps.

use super::Value;

/// The width of the text on an A4 page, in millimetres.
const DEFAULT_WIDTH: f64 = 170.0;

/// A chart that every run of a kind gets.
///
/// One swept parameter goes along the x axis, a second makes the coloured series, and any others
/// make small multiples.
///
/// ```
/// use ludometer::Chart;
///
/// let charts = [
///     Chart::mean("steps").x("size").log_x().log_y(),
///     Chart::means("How games end", &["won", "died"]),
///     Chart::boxes("score").title("Scores by agent"),
///     Chart::histogram("steps"),
/// ];
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    pub(crate) form: Form,
    pub(crate) metrics: Vec<String>,
    pub(crate) title: Option<String>,
    pub(crate) x: Option<String>,
    pub(crate) series: Option<String>,
    pub(crate) log_x: bool,
    pub(crate) log_y: bool,
    /// The metric whose mean the values are divided by.
    pub(crate) per: Option<String>,
    /// The fact whose value is marked on a histogram.
    pub(crate) mark: Option<String>,
    /// The name under which the growth factor for each step of `x` is reported.
    pub(crate) rate: Option<String>,
    /// The cells to show: names of parameters, each with the values that a cell may have.
    pub(crate) only: Vec<(String, Vec<Value>)>,
    pub(crate) x_label: Option<String>,
    pub(crate) y_label: Option<String>,
    pub(crate) look: ChartStyle,
}

/// The size and style of a chart's files, whatever the chart shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ChartStyle {
    /// The width in millimetres.
    pub width: Option<f64>,
    /// The height in millimetres. With `None`, the height is chosen to suit the chart.
    pub height: Option<f64>,
    pub is_grey: bool,
    /// Whether the title and footnote are left out, for a paper whose caption takes their place.
    pub is_bare: bool,
}

impl ChartStyle {
    /// The width in millimetres, or the default.
    pub fn width(self) -> f64 {
        self.width.unwrap_or(DEFAULT_WIDTH)
    }
}

/// The type of plot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Means,
    Boxes,
    Histogram,
}

impl Chart {
    fn new(form: Form, metrics: &[&str]) -> Self {
        Self {
            form,
            metrics: metrics.iter().map(|&name| name.into()).collect(),
            ..Self::default()
        }
    }

    /// A metric's mean in each cell, with its interval and any exact value.
    pub fn mean(metric: &str) -> Self {
        Self::new(Form::Means, &[metric])
    }

    /// The means of several metrics of one unit, each as a series. `title` says what they share.
    pub fn means(title: &str, metrics: &[&str]) -> Self {
        Self::new(Form::Means, metrics).title(title)
    }

    /// A box plot of a metric in each cell.
    pub fn boxes(metric: &str) -> Self {
        Self::new(Form::Boxes, &[metric])
    }

    /// A metric's distribution in each cell, against any exact one.
    pub fn histogram(metric: &str) -> Self {
        Self::new(Form::Histogram, &[metric])
    }

    /// Replaces the title that the report would write.
    pub fn title(self, title: &str) -> Self {
        Self {
            title: Some(title.into()),
            ..self
        }
    }

    /// Puts `param` on the x axis whenever it is swept.
    pub fn x(self, param: &str) -> Self {
        Self {
            x: Some(param.into()),
            ..self
        }
    }

    /// Makes the x axis logarithmic, if that axis is the parameter named by [`x`](Self::x).
    pub fn log_x(self) -> Self {
        Self {
            log_x: true,
            ..self
        }
    }

    /// Makes the y axis logarithmic.
    pub fn log_y(self) -> Self {
        Self {
            log_y: true,
            ..self
        }
    }

    /// Divides by the mean of another metric. For a time, the chart then marks where the cost of
    /// one operation begins to rise, which is where a cache gives out.
    pub(crate) fn per(self, metric: &str) -> Self {
        Self {
            per: Some(metric.into()),
            ..self
        }
    }

    /// Marks the value of a fact on a histogram.
    pub(crate) fn mark(self, fact: &str) -> Self {
        Self {
            mark: Some(fact.into()),
            ..self
        }
    }

    /// Reports under `name` the factor by which the mean grows for each step of [`x`](Self::x).
    pub(crate) fn rate(self, name: &str) -> Self {
        Self {
            rate: Some(name.into()),
            ..self
        }
    }
}
