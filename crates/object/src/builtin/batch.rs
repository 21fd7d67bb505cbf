//! Jobs and CronJobs.

use serde_json::{Value, json};

use super::cells::{
    AGE, CONTAINERS, IMAGES, NAME, SELECTOR, field, has_condition, integer, or, selector, since,
    text, wide,
};
use super::check::{Check, check_spec};
use super::pod::{check_pod_spec, default_template};
use super::workload::check_selected;
use crate::field::FieldError;
use crate::json::{Json, find};
use crate::rules::{Column, Field, Rules};
use crate::time;

pub const JOB: Rules = Rules {
    default: default_job,
    prepare: |job, old, _| {
        if old.is_none() && job.at("/spec/manualSelector") != true {
            generate_selector(job);
        }
        Ok(())
    },
    generation: &["/spec"],
    validate: validate_job,
    columns: &[
        NAME,
        text("Status", status),
        text("Completions", completions),
        text("Duration", duration),
        AGE,
        CONTAINERS,
        IMAGES,
        SELECTOR,
    ],
    fields: &[Field { absent: "0", ..field("status.successful", "/status/succeeded") }],
    ..Rules::PLAIN
};

pub const CRON_JOB: Rules = Rules {
    default: |job| {
        job.fill("/spec/concurrencyPolicy", "Allow");
        job.fill("/spec/suspend", false);
        job.fill("/spec/successfulJobsHistoryLimit", 3);
        job.fill("/spec/failedJobsHistoryLimit", 1);
        default_template(job, "/spec/jobTemplate/spec/template");
    },
    generation: &["/spec"],
    validate: |job, _, errors| {
        check_spec(job, errors, |spec| {
            spec.required("schedule");
            spec.one_of("concurrencyPolicy", &["Allow", "Forbid", "Replace"]);
            spec.within("jobTemplate", |template| template.within("spec", check_job_spec));
        });
    },
    columns: &[
        NAME,
        text("Schedule", |job| job.text("/spec/schedule").into()),
        text("Timezone", |job| or(job.text("/spec/timeZone"), "<none>")),
        Column {
            ty: "boolean",
            ..text("Suspend", |job| {
                if job.at("/spec/suspend") == true { "True" } else { "False" }.into()
            })
        },
        integer("Active", |job| job.items("/status/active").len().into()),
        text("Last Schedule", |job| match job.at("/status/lastScheduleTime") {
            Value::Null => "<none>".into(),
            time => since(time).into(),
        }),
        AGE,
        CONTAINERS,
        IMAGES,
        wide("Selector", |job| selector(job.at("/spec/jobTemplate/spec/selector"))),
    ],
    ..Rules::PLAIN
};

fn default_job(job: &mut Value) {
    // With only a parallelism, a Job is a work queue, and has no count to reach.
    if !job.has("/spec/parallelism") {
        job.fill("/spec/completions", 1);
    }
    job.fill("/spec/parallelism", 1);
    job.fill(
        "/spec/backoffLimit",
        if job.has("/spec/backoffLimitPerIndex") { i32::MAX } else { 6 },
    );
    job.fill("/spec/completionMode", "NonIndexed");
    job.fill("/spec/suspend", false);
    job.fill("/spec/manualSelector", false);
    job.fill(
        "/spec/podReplacementPolicy",
        if job.has("/spec/podFailurePolicy") { "Failed" } else { "TerminatingOrFailed" },
    );
    for rule in job.each("/spec/podFailurePolicy/rules") {
        rule.each("/onPodConditions").for_each(|condition| condition.fill("/status", "True"));
    }
    inherit_labels(job);
    default_template(job, "/spec/template");
}

fn inherit_labels(job: &mut Value) {
    if !job.has("/metadata/labels") {
        job.set_if_any("/metadata/labels", job.at("/spec/template/metadata/labels").clone());
    }
}

/// Labels the pods with the Job's name and uid, and selects them by the uid.
fn generate_selector(job: &mut Value) {
    const UID: &str = "batch.kubernetes.io/controller-uid";
    let (name, uid) = (job.at("/metadata/name").clone(), job.at("/metadata/uid").clone());
    let shares_labels = job.at("/metadata/labels") == job.at("/spec/template/metadata/labels");
    let mut add = |pointer: &str, pairs: &[(&str, &Value)]| {
        job.fill(pointer, json!({}));
        if let Some(labels) = find(job, pointer).and_then(Value::as_object_mut) {
            pairs
                .iter()
                .for_each(|&(key, value)| _ = labels.entry(key).or_insert_with(|| value.clone()));
        }
    };
    let labels = [
        ("job-name", &name),
        ("batch.kubernetes.io/job-name", &name),
        ("controller-uid", &uid),
        (UID, &uid),
    ];
    add("/spec/template/metadata/labels", &labels);
    add("/spec/selector/matchLabels", &[(UID, &uid)]);
    if shares_labels {
        add("/metadata/labels", &labels);
    }
}

fn validate_job(job: &Value, old: Option<&Value>, errors: &mut Vec<FieldError>) {
    check_spec(job, errors, |spec| {
        check_job_spec(spec);
        spec.required("selector");
        let selector = &spec.value["selector"];
        spec.within("template", |template| {
            template.within("metadata", |metadata| check_selected(metadata, selector))
        });
        let old = old.map(|old| &old["spec"]);
        spec.unchanged("completions", old.filter(|old| old["completionMode"] != "Indexed"));
        spec.unchanged("selector", old);
        // A suspended Job may still be steered to other nodes.
        spec.unchanged("template", old.filter(|old| old["suspend"] != true));
    });
}

fn check_job_spec(spec: &mut Check) {
    ["parallelism", "completions", "activeDeadlineSeconds", "backoffLimit"]
        .into_iter()
        .for_each(|field| spec.not_negative(field));
    spec.within("template", |template| {
        template.within("spec", |spec| {
            check_pod_spec(spec);
            // The default, which no Job may have.
            if spec.value["restartPolicy"] == "Always" {
                spec.errors.push(FieldError::required(
                    spec.path.child("restartPolicy"),
                    "valid values: \"OnFailure\", \"Never\"",
                ));
            }
        });
    });
}

fn status(job: &Value) -> Value {
    let first_of = |types: &[&'static str]| types.iter().copied().find(|ty| has_condition(job, ty));
    let terminating = job.has("/metadata/deletionTimestamp").then_some("Terminating");
    let status = first_of(&["Complete", "Failed"])
        .or(terminating)
        .or_else(|| first_of(&["Suspended", "FailureTarget", "SuccessCriteriaMet"]));
    status.unwrap_or("Running").into()
}

fn completions(job: &Value) -> Value {
    let (succeeded, parallelism) =
        (job.number("/status/succeeded"), job.number("/spec/parallelism"));
    match job.at("/spec/completions") {
        Value::Null if parallelism > 1 => format!("{succeeded}/1 of {parallelism}").into(),
        Value::Null => format!("{succeeded}/1").into(),
        wanted => format!("{succeeded}/{wanted}").into(),
    }
}

fn duration(job: &Value) -> Value {
    let moment = |pointer| time::parse(job.text(pointer));
    let end = moment("/status/completionTime").unwrap_or_else(jiff::Timestamp::now);
    moment("/status/startTime")
        .map(|start| time::span(end.as_second() - start.as_second()))
        .unwrap_or_default()
        .into()
}
