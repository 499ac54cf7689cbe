//! MagicaVoxel's files: models of coloured voxels, placed by a tree of transforms, with z up.

use dot_vox::{Dict, DotVoxData, Frame, Model, Rotation, SceneNode};
use glam::{DAffine3, DMat3, DVec3, I64Vec3, Mat3};
use rustc_hash::FxHashMap;

use super::{Block, Structure};
use crate::import::Fault;
use crate::picture::Rgb;

/// A node can have several parents, so a small file can describe an endless scene.
const MAX_VISITS: usize = 1 << 20;
const MAX_VOXELS: usize = 1 << 27;

pub fn read(bytes: &[u8]) -> Result<Structure, Fault> {
    let (ids, model_count) = outline(bytes)?;
    let file = dot_vox::load_bytes(bytes).map_err(|_| Fault::Vox("its chunks cannot be read"))?;
    // The library leaves out what it cannot parse.
    if (file.scenes.len(), file.models.len()) != (ids.len(), model_count) {
        return Err(Fault::Vox("a model or a part of its scene cannot be read"));
    }
    let placed = place_models(&file, &ids)?;
    if placed.iter().map(|(model, _)| model.voxels.len()).sum::<usize>() > MAX_VOXELS {
        return Err(Fault::StructureTooLarge("134217728 voxels"));
    }
    let voxels = || {
        placed.iter().flat_map(|(model, transform)| {
            // A model turns about the corner at its middle.
            let middle = DVec3::from([model.size.x, model.size.y, model.size.z].map(|side| f64::from(side / 2)));
            model.voxels.iter().map(move |voxel| {
                let at =
                    transform.transform_point3(DVec3::from([voxel.x, voxel.y, voxel.z].map(f64::from)) + 0.5 - middle);
                (DVec3::new(at.x, at.z, -at.y).floor().as_i64vec3(), voxel.i)
            })
        })
    };
    let corners = voxels().map(|(at, _)| (at, at + 1)).reduce(|(min, end), (at, after)| (min.min(at), end.max(after)));
    let (min, end) = corners.unwrap_or((I64Vec3::ZERO, I64Vec3::ZERO));
    let mut structure = Structure::new(format!("MagicaVoxel {}", file.version), end - min)?;
    let mut keys = [None; 256];
    for (at, index) in voxels() {
        let key = match keys[usize::from(index)] {
            Some(key) => key,
            None => *keys[usize::from(index)].insert(structure.key(block(&file, index)?)?),
        };
        structure.set((at - min).as_ivec3(), key)?;
    }
    Ok(structure)
}

/// The ids of the scene's nodes in the file's order, which the library drops, and the number of models. It also recurses
/// into nested chunks without limit and passes over a file that is cut short, so those are refused here.
fn outline(bytes: &[u8]) -> Result<(Vec<u32>, usize), Fault> {
    const CUT_SHORT: Fault = Fault::Vox("it is cut short");
    let sizes = |chunk: &[u8]| {
        let [_, content, children] = chunk.as_chunks().0.first_chunk()?.map(|word| u32::from_le_bytes(word) as usize);
        Some((12 + content, children))
    };
    let main = bytes.get(8..).ok_or(CUT_SHORT)?;
    let (start, len) = sizes(main).ok_or(CUT_SHORT)?;
    let mut rest = main.get(start..start + len).ok_or(CUT_SHORT)?;
    let (mut ids, mut model_count) = (Vec::new(), 0);
    while !rest.is_empty() {
        let (len, 0) = sizes(rest).ok_or(CUT_SHORT)? else { return Err(Fault::Vox("it has chunks inside chunks")) };
        if let [kind, _, _, id, ..] = rest.as_chunks::<4>().0
            && matches!(kind, b"nTRN" | b"nGRP" | b"nSHP")
        {
            ids.push(u32::from_le_bytes(*id));
        }
        if rest.starts_with(b"TDCZ") {
            return Err(Fault::Unsupported("Teardown's compressed `TDCZ` models"));
        }
        model_count += usize::from(rest.starts_with(b"XYZI"));
        rest = rest.get(len..).ok_or(CUT_SHORT)?;
    }
    Ok((ids, model_count))
}

/// The models that show in the first frame.
fn place_models<'a>(file: &'a DotVoxData, ids: &[u32]) -> Result<Vec<(&'a Model, DAffine3)>, Fault> {
    if file.scenes.is_empty() {
        return Ok(file.models.iter().take(1).map(|model| (model, DAffine3::IDENTITY)).collect());
    }
    let nodes: FxHashMap<u32, &SceneNode> = ids.iter().copied().zip(&file.scenes).collect();
    let is_hidden = |attributes: &Dict| attributes.get("_hidden").is_some_and(|hidden| hidden == "1");
    let (mut placed, mut open, mut visits) = (Vec::new(), vec![(0, DAffine3::IDENTITY)], 0);
    while let Some((node, transform)) = open.pop() {
        visits += 1;
        if visits + open.len() > MAX_VISITS {
            return Err(Fault::Vox("its scene contains itself, or has over a million parts"));
        }
        match nodes.get(&node).ok_or(Fault::Vox("its scene names a part that it lacks"))? {
            SceneNode::Transform { attributes, frames, child, layer_id } => {
                if !is_hidden(attributes) && !file.layers.get(*layer_id as usize).is_some_and(dot_vox::Layer::hidden) {
                    open.push((*child, transform * frames.first().map_or(Ok(DAffine3::IDENTITY), transform_of)?));
                }
            }
            SceneNode::Group { children, .. } => open.extend(children.iter().rev().map(|child| (*child, transform))),
            SceneNode::Shape { models, .. } => {
                for shown in models.iter().take(1) {
                    let model = file.models.get(shown.model_id as usize);
                    placed.push((model.ok_or(Fault::Vox("its scene names a model that it lacks"))?, transform));
                }
            }
        }
    }
    Ok(placed)
}

fn transform_of(frame: &Frame) -> Result<DAffine3, Fault> {
    // The library panics on a rotation whose two axes are not distinct.
    let is_rotation = |bits: &u8| bits & 3 != 3 && bits >> 2 & 3 != 3 && bits & 3 != bits >> 2 & 3;
    let rotation = match frame.attributes.get("_r") {
        Some(text) => {
            Rotation::from_byte(text.parse().ok().filter(is_rotation).ok_or(Fault::Vox("a rotation is invalid"))?)
        }
        None => Rotation::IDENTITY,
    };
    let matrix: DMat3 = Mat3::from_cols_array_2d(&rotation.to_cols_array_2d()).as_dmat3();
    let shift = frame.position().map_or(DVec3::ZERO, |at| [at.x, at.y, at.z].map(f64::from).into());
    Ok(DAffine3::from_mat3_translation(matrix, shift))
}

fn block(file: &DotVoxData, index: u8) -> Result<Block, Fault> {
    let color = file.palette.get(usize::from(index)).ok_or(Fault::OutsidePalette)?;
    let material = file.materials.iter().find(|material| material.id == u32::from(index) + 1);
    let is_glass = material.is_some_and(|material| material.material_type() == Some("_glass"));
    Ok(Block::Voxel { color: Rgb::new(color.r, color.g, color.b), is_glass })
}
