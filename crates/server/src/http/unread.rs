//! Ends the HTTP/2 replies that a client has stopped reading. Its connection is still in good health,
//! so no timeout of TCP would free them.

use std::cell::Cell;
use std::future::{Future, poll_fn};
use std::pin::{Pin, pin};
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use hyper::body::{Body, Frame, SizeHint};
use tokio::time::{Instant, sleep};

use super::connection::PATIENCE;

/// hyper asks for the next piece when the client has made room for the last.
const PIECE_BYTES: usize = 256 << 10;

tokio::task_local! {
    /// When the stream's last piece was handed over, unless it is hyper that waits for the next.
    static OFFERED: Cell<Option<Instant>>;
}

/// Runs each stream in a task of its own. To drop a stream resets it, and leaves the others alone.
#[derive(Clone)]
pub struct Streams;

impl<F: Future<Output = ()> + Send + 'static> hyper::rt::Executor<F> for Streams {
    fn execute(&self, stream: F) {
        tokio::spawn(OFFERED.scope(Cell::new(None), async {
            tokio::select! {
                biased;
                () = stream => {}
                () = neglect() => {}
            }
        }));
    }
}

/// It is polled after the stream, in the same task, and so sees each change.
async fn neglect() {
    let mut timer = pin!(sleep(PATIENCE));
    poll_fn(|context| {
        let Some(offered) = OFFERED.with(Cell::get) else { return Poll::Pending };
        timer.as_mut().reset(offered + PATIENCE);
        timer.as_mut().poll(context)
    })
    .await;
}

/// The body of a reply on one of the [`Streams`].
pub struct Pieces<B> {
    body: B,
    rest: Bytes,
}

impl<B> Pieces<B> {
    pub fn of(body: B) -> Self {
        Self { body, rest: Bytes::new() }
    }
}

impl<B: Body<Data = Bytes> + Unpin> Body for Pieces<B> {
    type Data = Bytes;
    type Error = B::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, B::Error>>> {
        OFFERED.with(|offered| offered.set(None));
        let piece = match self.rest.len() {
            0 => {
                match ready!(Pin::new(&mut self.body).poll_frame(context)?).map(Frame::into_data) {
                    Some(Ok(mut data)) => {
                        self.rest = data.split_off(data.len().min(PIECE_BYTES));
                        data
                    }
                    Some(Err(trailers)) => return Poll::Ready(Some(Ok(trailers))),
                    None => return Poll::Ready(None),
                }
            }
            // The last piece can outlast the task, and a slice would keep the whole reply.
            1..=PIECE_BYTES => Bytes::copy_from_slice(&std::mem::take(&mut self.rest)),
            _ => self.rest.split_to(PIECE_BYTES),
        };
        OFFERED.with(|offered| offered.set(Some(Instant::now())));
        Poll::Ready(Some(Ok(Frame::data(piece))))
    }

    fn is_end_stream(&self) -> bool {
        self.rest.is_empty() && self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        let exact = self.body.size_hint().exact();
        exact.map(|size| SizeHint::with_exact(size + self.rest.len() as u64)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use http_body_util::{BodyExt, Full};

    use super::*;

    #[tokio::test]
    async fn the_pieces_add_up_to_the_reply() {
        for size in [0, 1, PIECE_BYTES, PIECE_BYTES + 1, 3 * PIECE_BYTES] {
            let reply = Bytes::from_iter((0..size).map(|index| (index % 251) as u8));
            let (mut pieces, mut sent) = (Pieces::of(Full::new(reply.clone())), Vec::new());
            while !pieces.is_end_stream() {
                assert_eq!(pieces.size_hint().exact(), Some((size - sent.len()) as u64));
                let frame = OFFERED.scope(Cell::new(None), pieces.frame()).await;
                let piece = frame.unwrap().unwrap().into_data().unwrap();
                assert!(piece.len() <= PIECE_BYTES);
                sent.extend(piece);
            }
            assert_eq!(sent, reply);
        }
    }
}
