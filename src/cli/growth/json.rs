//! The parts of `growth --json` that commands and functions share.

use serde::Serialize;

use crate::cli::growth_json::GrowthJson;
use crate::programs::profile::Hotspots;
use crate::stats::growth::{Growth, Verdict};

/// The JSON lists at most this many hotspots.
const MAX_HOTSPOTS: usize = 10;

/// What was found about time, or about space.
#[derive(Default, Serialize)]
pub struct ResourceJson {
    pub metric: String,
    #[serde(flatten)]
    pub growth: GrowthJson,
}

#[derive(Serialize)]
pub struct HotspotJson {
    file: Option<String>,
    line: Option<u32>,
    function: String,
    best: String,
    share: f64,
}

impl ResourceJson {
    /// `growth` is `None` if the metric cannot show the class.
    pub fn new(metric: &str, growth: Option<&Growth>, verdict: Option<Verdict>) -> Self {
        Self {
            metric: metric.to_owned(),
            growth: GrowthJson::new(growth, verdict),
        }
    }
}

impl HotspotJson {
    /// The largest contributors to the growth, in order.
    pub fn list(hotspots: &Hotspots) -> Vec<Self> {
        let mut list = Vec::new();
        for hotspot in hotspots.ranked().into_iter().take(MAX_HOTSPOTS) {
            let site = &hotspot.site;
            list.push(Self {
                file: Some(site.file.clone()).filter(|file| !file.is_empty()),
                line: site.line,
                function: site.function.clone(),
                best: hotspot.class.clone(),
                share: hotspot.share,
            });
        }
        list
    }
}
