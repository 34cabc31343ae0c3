//! Says which lines or functions a cost's growth comes from.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::model::spec::{CellId, FactorId, Metric};
use crate::pipeline::extension::ListingRow;
use crate::pipeline::results::Results;
use crate::stats::growth::{Growth, SeriesPoint, typeset};
use crate::support::error::Result;

/// A part with less of the cost than this is not put first, even if it has the class of the whole.
const MIN_LEADING_SHARE: f64 = 0.05;

/// What one line, or one whole function, cost in one trial.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Site {
    /// The source file, which is empty if that is not known.
    pub file: String,
    /// The number of the line, from 1. A whole function has none.
    pub line: Option<u32>,
    pub function: String,
    /// The text of the line.
    #[serde(default)]
    pub code: String,
    pub cost: f64,
    /// The items that the line passed to code whose cost is not known.
    #[serde(default)]
    pub unpriced: f64,
}

/// The sites of one trial, in the order of the source. Trial 1 attaches its profile.
pub type Profile = Vec<Site>;

/// A site, with how its cost grows.
#[derive(Clone)]
pub struct Hotspot {
    /// The site, with its cost at the largest size.
    pub site: Site,
    pub class: String,
    /// The site's share of the whole cost at the largest size, from 0 to 1.
    pub share: f64,
    /// How much the cost rose from the middle size to the largest.
    rise: f64,
}

/// The profiles of one series of sizes, and what they show.
#[derive(Clone, Default)]
pub struct Hotspots {
    /// The size at which the shares were taken.
    pub largest_size: f64,
    /// Every site in the order of the source, including lines that did not run.
    pub in_order: Vec<Hotspot>,
    /// The class of the whole cost.
    whole_class: Option<String>,
}

impl Hotspots {
    /// Reads the profiles of `cells`, in which `metric` grows with the factor `size` as `whole` says.
    pub fn read(
        results: &Results,
        cells: &[CellId],
        size: FactorId,
        metric: &Metric,
        whole: &Growth,
    ) -> Result<Self> {
        let mut profiles = Vec::new();
        for &cell in cells {
            let n = results.study.cells[cell].number(size);
            profiles.extend(n.zip(results.attachment::<Profile>(cell, metric)?));
        }
        profiles.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(Self::new(&profiles, whole))
    }

    /// `profiles` holds each size with its profile, from the smallest size up.
    fn new(profiles: &[(f64, Profile)], whole: &Growth) -> Self {
        let Some((largest_size, largest)) = profiles.last() else {
            return Self::default();
        };
        let costs: Vec<HashMap<_, f64>> = profiles
            .iter()
            .map(|(_, profile)| profile.iter().map(|site| (site.key(), site.cost)).collect())
            .collect();
        let total: f64 = largest.iter().map(|site| site.cost).sum();
        let mut in_order = Vec::new();
        for site in largest {
            let mut points = Vec::new();
            for ((n, _), costs) in profiles.iter().zip(&costs) {
                points.push(SeriesPoint {
                    n: *n,
                    value: costs.get(&site.key()).copied().unwrap_or(0.0),
                    error: 0.0,
                });
            }
            in_order.push(Hotspot {
                site: site.clone(),
                class: whole.class_of_part(&points),
                share: site.cost / total.max(1.0),
                rise: site.cost - points[points.len() / 2].value,
            });
        }
        Self {
            largest_size: *largest_size,
            in_order,
            whole_class: whole.best.clone(),
        }
    }

    /// The sites that ran, with the largest contributor to the growth first.
    pub fn ranked(&self) -> Vec<&Hotspot> {
        let leads = |hotspot: &Hotspot| {
            self.whole_class.as_ref() == Some(&hotspot.class) && hotspot.share >= MIN_LEADING_SHARE
        };
        let mut ranked: Vec<&Hotspot> = self.in_order.iter().collect();
        ranked.retain(|hotspot| hotspot.site.cost > 0.0);
        // Of a loop and a line in it that cost the same, the inner line says more, and comes later.
        ranked.reverse();
        ranked.sort_by(|a, b| {
            let by_rise = b.rise.total_cmp(&a.rise);
            leads(b)
                .cmp(&leads(a))
                .then(by_rise)
                .then(b.share.total_cmp(&a.share))
        });
        ranked
    }
}

impl Site {
    fn key(&self) -> (&str, Option<u32>, &str) {
        (&self.file, self.line, &self.function)
    }

    /// Where the site is, such as `sorts.py:12`.
    pub fn place(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{line}", self.file),
            None => self.file.clone(),
        }
    }

    /// The text of the line, or else the name of the function.
    pub fn text(&self) -> &str {
        if self.line.is_some() {
            &self.code
        } else {
            &self.function
        }
    }
}

impl Hotspot {
    pub fn listing_row(&self) -> ListingRow {
        let has_run = self.site.cost > 0.0;
        ListingRow {
            place: self.site.place(),
            code: self.site.text().to_owned(),
            class: if has_run {
                typeset(&self.class)
            } else {
                String::new()
            },
            share: self.share,
        }
    }
}
