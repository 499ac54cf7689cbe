//! Where a save's blocks are. Its stored chunks reach further: many hold only air, and a stray one may lie far away.

use std::cmp::Reverse;

use glam::IVec2;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Survey;
use super::reader::{REGION_LEVEL, region_key};
use crate::geom::{BlockBox, ChunkPos};
use crate::world::summary::{Archive, RegionPos, TopView, region_of};

/// Regions are gathered into squares of this many a side, and squares that touch are one cluster.
const SQUARE_SIDE: i32 = 4;

/// Terrain that lies together, at least 2,048 blocks from any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cluster {
    /// Round its chunks that have blocks. The heights mean nothing.
    pub area: BlockBox,
    /// How many chunks are stored there. A lone cluster's are not counted.
    pub chunks: Option<usize>,
}

impl Survey {
    /// A save's clusters, the largest first. Any other source has none.
    ///
    /// Only the outermost regions of each are read, through `top_view` so that a map made next finds them in the cache.
    /// With `counts_air`, every stored chunk is taken to have blocks.
    pub fn clusters(&self, top_view: TopView, counts_air: bool) -> Vec<Cluster> {
        let Some(archive) = self.source().archive() else { return Vec::new() };
        let regions = archive.regions().into_iter().chain(self.0.edits.all().into_iter().map(region_of));
        let groups = gather(regions.unique());
        let cluster = |regions: &Vec<RegionPos>| {
            let area = self.area_with_blocks(top_view, regions, counts_air)?;
            let count = || regions.par_iter().map(|region| self.count_chunks(archive, top_view, *region)).sum();
            Some(Cluster { area, chunks: (groups.len() > 1).then(count) })
        };
        let clusters: Vec<_> = groups.par_iter().filter_map(cluster).collect();
        let rank = |cluster: &Cluster| (Reverse(cluster.chunks), cluster.area.min.as_i64vec3().length_squared());
        clusters.into_iter().sorted_by_key(rank).collect()
    }

    fn count_chunks(&self, archive: &dyn Archive, top_view: TopView, region: RegionPos) -> usize {
        let mut count = 0;
        let mut count_one = |_| {
            count += 1;
            false
        };
        archive.summarize(region, &self.0.reader.surveyor(top_view), &mut count_one, &mut |_, _| {});
        count
    }

    /// Reads rows of regions inwards from each side, until one has blocks.
    fn area_with_blocks(&self, top_view: TopView, regions: &[RegionPos], counts_air: bool) -> Option<BlockBox> {
        let in_region = |region: RegionPos| {
            let summary = self.0.reader.region(top_view, REGION_LEVEL, region);
            let shown =
                summary.iter().filter(|(_, chunk)| counts_air || chunk.columns.is_some() || chunk.damage.is_some());
            let chunks = shown.map(|(pos, _)| *pos).chain(self.0.edits.within(region_key(region)));
            chunks.map(ChunkPos::footprint).reduce(BlockBox::union)
        };
        let mut areas: FxHashMap<RegionPos, Option<BlockBox>> = FxHashMap::default();
        loop {
            let left = regions.iter().filter(|region| areas.get(region) != Some(&None));
            let outermost = IVec2::AXES.iter().flat_map(|axis| [*axis, -*axis]);
            let outermost = outermost.flat_map(|side| left.clone().max_set_by_key(|region| region.dot(side)));
            let unread = outermost.filter(|region| !areas.contains_key(region)).unique().copied().collect_vec();
            if unread.is_empty() {
                return areas.into_values().flatten().reduce(BlockBox::union);
            }
            areas.par_extend(unread.into_par_iter().map(|region| (region, in_region(region))));
        }
    }
}

fn gather(regions: impl Iterator<Item = RegionPos>) -> Vec<Vec<RegionPos>> {
    let mut squares = regions.into_group_map_by(|region| region.div_euclid(IVec2::splat(SQUARE_SIDE)));
    let mut groups = Vec::new();
    for first in squares.keys().copied().sorted_by_key(IVec2::to_array).collect_vec() {
        let (mut group, mut open) = (Vec::new(), vec![first]);
        while let Some(square) = open.pop() {
            if let Some(regions) = squares.remove(&square) {
                group.extend(regions);
                open.extend((-1..=1).cartesian_product(-1..=1).map(|step| square + IVec2::from(step)));
            }
        }
        groups.extend((!group.is_empty()).then_some(group));
    }
    groups
}
