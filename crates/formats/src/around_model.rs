//! The scene that a model file is shown in.

use glam::Vec3;
use shadelab_scene::{Color, Light, LightType, MeshSource, Object, Origin, Scene, Settings};

/// A scene that shows a model from both sides, under a key, a fill and a back light.
pub(crate) fn scene(origin: Origin) -> Scene {
    let light = |name: &str, direction: [f32; 3], ambient: f32, diffuse: f32| {
        let [ambient, diffuse] = [ambient, diffuse].map(|grey| Color(Vec3::splat(grey)));
        Light {
            name: Some(name.into()),
            r#type: LightType::Directional,
            direction: direction.into(),
            ambient,
            diffuse,
            specular: diffuse,
            ..Light::default()
        }
    };
    let file = origin.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Scene {
        settings: Settings {
            title: file.clone(),
            background: Color(Vec3::new(0.2, 0.22, 0.26)),
            ..Settings::default()
        },
        lights: vec![
            light("key", [0.2, -0.6, -0.85], 0.7, 0.8),
            light("fill", [-1.0, 0.25, -0.25], 0.0, 0.42),
            light("back", [0.4, 0.3, 1.0], 0.0, 0.6),
        ],
        objects: vec![Object {
            name: Some("model".into()),
            mesh: Some(MeshSource::File(file)),
            fit: true,
            two_sided: true,
            ..Object::default()
        }],
        origin,
        ..Scene::default()
    }
}
