//! Where the tree of nodes puts each mesh.

use super::document::{Document, Node, item};
use glam::{DMat4, DQuat, DVec3, DVec4};
use shadelab_base::{Error, Result};

/// The meshes of the default scene in order, each with its matrix into the world.
pub fn instances(document: &Document) -> Result<Vec<(usize, DMat4)>> {
    let mut seen = vec![false; document.nodes.len()];
    let mut waiting = Vec::from_iter(roots(document)?.into_iter().rev().map(|root| (root, DMat4::IDENTITY)));
    let mut instances = Vec::new();
    while let Some((index, world_from_parent)) = waiting.pop() {
        let node = item(&document.nodes, index, "node")?;
        // Nodes that shared children could double the model at each level.
        if std::mem::replace(&mut seen[index], true) {
            return Err(Error::input(format!("node {index} is its own ancestor, or has two parents")));
        }
        let world_from_node = world_from_parent * parent_from_node(node);
        instances.extend(node.mesh.map(|mesh| (mesh, world_from_node)));
        waiting.extend(node.children.iter().rev().map(|&child| (child, world_from_node)));
    }
    if document.nodes.is_empty() {
        instances.extend((0..document.meshes.len()).map(|mesh| (mesh, DMat4::IDENTITY)));
    }
    Ok(instances)
}

/// Without a scene, every node that is nobody's child.
fn roots(document: &Document) -> Result<Vec<usize>> {
    if !document.scenes.is_empty() {
        return Ok(item(&document.scenes, document.scene.unwrap_or(0), "scene")?.nodes.clone());
    }
    let children = rustc_hash::FxHashSet::from_iter(document.nodes.iter().flat_map(|node| &node.children));
    Ok((0..document.nodes.len()).filter(|node| !children.contains(node)).collect())
}

fn parent_from_node(node: &Node) -> DMat4 {
    if let Some(matrix) = &node.matrix {
        return DMat4::from_cols_array(matrix);
    }
    let rotation = node.rotation.and_then(|rotation| DVec4::from(rotation).try_normalize());
    DMat4::from_scale_rotation_translation(
        node.scale.map_or(DVec3::ONE, DVec3::from),
        rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
        node.translation.into(),
    )
}
