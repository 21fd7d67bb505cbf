//! Objects on their way between the store and a version, where that may take a conversion webhook.
//! Without one, all of this is ready at once.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::OptionFuture;
use serde_json::Value;
use typekube_object::Status;

use crate::api::Served;
use crate::encoded::Encoded;
use crate::store::{Cache, Record};
use crate::webhooks::Converter;

/// The most that one call converts: in objects, and in bytes after which it takes no more.
const BATCH: usize = 100;
const BATCH_BYTES: usize = 1 << 20;

impl Served {
    /// Replaces those of some records that are stored in another version by their conversions.
    pub fn localize<'a, I: IntoIterator<Item = &'a mut Record>>(
        &'a self,
        records: I,
        cache: &'a Cache,
    ) -> impl Future<Output = Result<(), Status>> + Send + use<'a, I> {
        let converting = self.converter.as_ref().map(|converter| {
            Box::pin(self.convert_records(converter, records.into_iter().collect(), cache))
        });
        OptionFuture::from(converting).map(|outcome| outcome.unwrap_or(Ok(())))
    }

    /// The same for one record.
    pub async fn localized(&self, mut record: Record, cache: &Cache) -> Result<Record, Status> {
        self.localize([&mut record], cache).await.map(|()| record)
    }

    /// What to store for an object of this version, in place of what was `stored`.
    pub async fn encode_for_storage(
        &self,
        object: Value,
        stored: Option<&Value>,
        cache: &Cache,
    ) -> Result<Arc<Encoded>, Status> {
        let Some(converter) = &self.converter else { return Ok(self.encode(object, stored)) };
        Ok(Encoded::new(&Box::pin(converter.convert(object, &converter.storage, cache)).await?))
    }

    /// An object as it would be read, had it been stored.
    pub async fn rehearse(&self, object: Value, cache: &Cache) -> Result<Value, Status> {
        let Some(converter) = &self.converter else { return Ok(object) };
        let stored = Box::pin(converter.convert(object, &converter.storage, cache)).await?;
        Box::pin(converter.convert(stored, &self.api_version(), cache)).await
    }

    /// An object of this version in another. What this one cannot say is taken from how the other
    /// showed it `before`.
    pub async fn convert(
        &self,
        object: Value,
        to: &Self,
        before: Option<&Value>,
        cache: &Cache,
    ) -> Result<Value, Status> {
        if std::ptr::eq(self, to) {
            return Ok(object);
        } else if let Some(converter) = &self.converter {
            return converter.convert(object, &to.api_version(), cache).await;
        }
        let stored = before.map(|before| to.strategy.store(before.clone(), None));
        Ok(to.strategy.read(self.strategy.store(object, stored.as_ref())))
    }

    async fn convert_records(
        &self,
        converter: &Converter,
        mut records: Vec<&mut Record>,
        cache: &Cache,
    ) -> Result<(), Status> {
        let own = self.api_version();
        records.retain(|record| !record.object.is_in(&own));
        let mut rest = &mut records[..];
        while !rest.is_empty() {
            let mut bytes = 0;
            let fits = |record: &&&mut Record| {
                let had_room = bytes < BATCH_BYTES;
                bytes += record.object.bytes().len();
                had_room
            };
            let count = rest.iter().take(BATCH).take_while(fits).count();
            let (batch, later) = rest.split_at_mut(count);
            let read = |record: &&mut Record| {
                Ok(converter.conform(record.object.decode(record.revision)?))
            };
            let objects = batch.iter().map(read).collect::<Result<_, Status>>()?;
            for (record, object) in
                batch.iter_mut().zip(converter.convert_all(objects, &own, cache).await?)
            {
                record.object = Encoded::new(&object);
            }
            rest = later;
        }
        Ok(())
    }

    fn api_version(&self) -> String {
        self.resource().group_version().to_string()
    }
}
