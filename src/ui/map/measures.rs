//! The numbers behind the overlays that need every chunk read: entities, block entities and bytes.

use crate::audit::chunks::{self, Row};
use crate::audit::{DimensionReader, Scope};
use crate::geom::BlockPos;
use crate::render::map::{ChunkValues, Layer};
use crate::ui::job::Job;

/// They are read once, from the middle of the map outwards, and the map fills in meanwhile.
pub struct Measures {
    values: [ChunkValues; 3],
    job: Job<Row>,
    /// Grows as the values do.
    pub revision: u64,
}

impl Measures {
    pub fn serve(layer: Layer) -> bool {
        Layer::OF_RECORDS.contains(&layer)
    }

    pub fn start(reader: DimensionReader, from: BlockPos) -> Self {
        let job =
            Job::start(move |report| chunks::list(&reader, Scope { area: None, nearest_to: Some(from) }, &[], report));
        Self { values: Default::default(), job, revision: 0 }
    }

    pub fn poll(&mut self) {
        let has_news = self.job.poll(|row| {
            for (values, layer) in self.values.iter_mut().zip(Layer::OF_RECORDS) {
                values.add(row.pos, layer.of_record(&row.record).unwrap_or(0));
            }
            true
        });
        self.revision += u64::from(has_news);
    }

    pub fn of(&self, layer: Layer) -> Option<&ChunkValues> {
        Some(&self.values[Layer::OF_RECORDS.iter().position(|known| *known == layer)?])
    }

    pub fn percent(&self) -> Option<u64> {
        self.job.percent()
    }
}
