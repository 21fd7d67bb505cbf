//! The bound on requests in flight.

use hyper::{Method, Request};
use tokio::sync::{Semaphore, SemaphorePermit};
use typekube_object::{Details, Reason, Status};

use super::Operation;
use crate::access::User;

const WEBHOOK_CONFIGURATIONS: &str = "/apis/admissionregistration.k8s.io/";

pub struct Load {
    seats: Semaphore,
    /// Fewer, so that writes which wait for a webhook leave room for its reads, and for its removal.
    writers: Semaphore,
    operation: Operation,
}

/// A place among the requests in flight, until it is dropped.
pub type Seat<'a> = [Option<SemaphorePermit<'a>>; 2];

impl Load {
    pub fn new(operation: Operation) -> Self {
        let most = operation.max_in_flight as usize;
        Self { seats: Semaphore::new(most), writers: Semaphore::new(most - most / 3), operation }
    }

    /// client-go waits and asks again by itself if there is none.
    pub fn seat<B>(&self, user: &User, request: &Request<B>) -> Result<Seat<'_>, Status> {
        let is_exempt = self.operation.exempts_masters && user.is_master();
        let may_wait = request.method() != Method::GET
            && !request.uri().path().starts_with(WEBHOOK_CONFIGURATIONS);
        let seat = self.seats.try_acquire().ok();
        let writer = may_wait.then(|| self.writers.try_acquire().ok()).flatten();
        if is_exempt || seat.is_some() && writer.is_some() == may_wait {
            return Ok([seat, writer]);
        }
        Err(Status::new(Reason::TooManyRequests, "Too many requests, please try again later.")
            .with(Details { retry_after_seconds: Some(1), ..Details::default() }))
    }

    pub fn in_flight(&self) -> usize {
        self.operation.max_in_flight as usize - self.seats.available_permits()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(exempts_masters: bool) -> Load {
        let (collects_garbage, logs_requests) = (false, false);
        Load::new(Operation { max_in_flight: 3, exempts_masters, collects_garbage, logs_requests })
    }

    fn ask<'a>(load: &'a Load, user: &User, method: &str, path: &str) -> Option<Seat<'a>> {
        load.seat(user, &Request::builder().method(method).uri(path).body(()).unwrap()).ok()
    }

    #[test]
    fn writes_leave_room_for_reads_and_for_the_removal_of_a_webhook() {
        let (load, user) = (load(false), User::administrator());
        let writes = [(); 3].map(|()| ask(&load, &user, "POST", "/api/v1/pods"));
        assert_eq!(writes.each_ref().map(Option::is_some), [true, true, false]);
        assert!(ask(&load, &user, "DELETE", WEBHOOK_CONFIGURATIONS).is_some());
        let reads = [(); 2].map(|()| ask(&load, &user, "GET", "/api/v1/pods"));
        assert_eq!(reads.each_ref().map(Option::is_some), [true, false]);
    }

    #[test]
    fn only_masters_can_be_exempt() {
        let load = load(true);
        let reads = [(); 4].map(|()| ask(&load, &User::administrator(), "GET", "/api"));
        assert!(reads.iter().all(Option::is_some));
        assert!(ask(&load, &User::anonymous(), "GET", "/api").is_none());
    }
}
