//! The series of `/metrics`. They have kube-apiserver's names, so that its dashboards work.

use std::collections::BTreeSet;

use prometheus_client::encoding::{EncodeLabelSet, text};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};

use super::Topic;
use crate::http::reply::{self, Reply};
use crate::registry::Registry;
use crate::store::Span;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub struct Metrics {
    requests: Family<Answer, Counter>,
    durations: Family<Topic, Histogram>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Answer {
    code: u16,
    #[prometheus(flatten)]
    topic: Topic,
}

impl Default for Metrics {
    fn default() -> Self {
        // From a quarter of a millisecond to sixteen seconds.
        let histogram = || Histogram::new(exponential_buckets(0.00025, 4.0, 9));
        Self { requests: Family::default(), durations: Family::new_with_constructor(histogram) }
    }
}

impl Metrics {
    pub fn count(&self, topic: Topic, code: u16, seconds: f64) {
        self.durations.get_or_create(&topic).observe(seconds);
        self.requests.get_or_create(&Answer { code, topic }).inc();
    }

    pub fn report(&self, registry: &Registry, in_flight: usize) -> Reply {
        let (api, cache) = (registry.api(), &registry.store.cache);
        let objects = Family::<[(&str, String); 1], Gauge>::default();
        for collection in api.all_served().map(|served| &served.collection).collect::<BTreeSet<_>>()
        {
            let count =
                cache.page(collection, Span::default(), None, 0).map_or(0, |page| page.remaining);
            objects.get_or_create(&[("resource", collection.to_string())]).set(count as i64);
        }
        let mut series = prometheus_client::registry::Registry::with_prefix("apiserver");
        series.register("request", "Requests answered", self.requests.clone());
        series.register(
            "request_duration_seconds",
            "Time until the reply began",
            self.durations.clone(),
        );
        series.register(
            "current_inflight_requests",
            "Requests being worked on",
            ConstGauge::new(in_flight as i64),
        );
        series.register("storage_objects", "Objects stored", objects);
        let mut body = String::new();
        // Writing to a string cannot fail.
        let _ = text::encode(&mut body, &series);
        reply::bytes(200, OPEN_METRICS, body)
    }
}
