//! Shaders in the styles of courses and tutorials run unedited, and draw what the built-in lighting draws.

use crate::common::{Folder, assert_match, backends};
use shadelab::{Scene, Tolerance};

/// Draws `scene`, which ends in an object's table, as it is and with the two shaders and `rest` added.
fn assert_like_built_in(scene: &str, vertex: &str, fragment: &str, attributes: &str, rest: &str) {
    let folder = Folder::with(&[("own.vert", vertex), ("own.frag", fragment)]);
    let built_in = format!("size = [64, 48]\ntime = 1.3\ncamera.position = [1, 2, 4]\n{scene}");
    let own = format!("{built_in}\nshader = {{ vertex = 'own.vert', fragment = 'own.frag'{attributes} }}\n{rest}");
    let [mut built_in, mut own] = [built_in, own].map(|text| Scene::from_toml(&text, folder.path("")).unwrap());
    assert_eq!(own.warnings().unwrap(), []);
    for mut renderer in backends() {
        let [wanted, drawn] = [&mut built_in, &mut own].map(|scene| renderer.render(scene).unwrap());
        assert!(wanted.pixels().iter().filter(|pixel| pixel.iter().any(|&channel| channel > 60)).count() > 100);
        assert_match(&drawn, &wanted, Tolerance::default(), &renderer.device());
    }
}

#[test]
fn light_and_material_structs() {
    let scene = "
        light = [{ name = 'lamp', position = [2, 3, 2], ambient = 0.4, diffuse = 0.9, orbit.period = 20 }]
        [[object]]
        name = 'thing'
        shape = 'pyramid'
        tint = 'vertex'
        spin.period = 9
        material = { ambient = 0.5, diffuse = 0.9, specular = 0.6, shininess = 8 }";
    let vertex = "#version 460 core
        layout (location = 0) in vec3 aPos;
        layout (location = 1) in vec3 aColor;
        layout (location = 2) in vec3 aNormal;
        uniform mat4 model, view, projection;
        out vec3 Where, Normal, Paint;
        void main() {
            Where = vec3(model * vec4(aPos, 1.0f));
            Normal = mat3(transpose(inverse(model))) * aNormal;
            Paint = aColor;
            gl_Position = projection * view * vec4(Where, 1.0f);
        }";
    let fragment = "#version 460 core
        struct Material { vec3 ambient; vec3 diffuse; vec3 specular; float shininess; };
        struct Light { vec3 position; vec3 ambient; vec3 diffuse; vec3 specular; };
        uniform Material material;
        uniform Light light;
        uniform vec3 viewPos;
        in vec3 Where, Normal, Paint;
        out vec4 FragColor;
        void main() {
            vec3 n = normalize(Normal), l = normalize(light.position - Where), v = normalize(viewPos - Where);
            float shine = dot(n, l) > 0 ? pow(max(dot(v, reflect(-l, n)), 0), material.shininess) : 0;
            vec3 sum = light.ambient * material.ambient + light.diffuse * material.diffuse * max(dot(n, l), 0);
            FragColor = vec4(Paint * (sum + light.specular * material.specular * shine), 1);
        }";
    let uniforms = "[uniforms]\nlight = { bind = 'lamp' }\nmaterial = { bind = 'thing.material' }";
    assert_like_built_in(scene, vertex, fragment, "", uniforms);
}

#[test]
fn std140_arrays_of_lights_and_materials() {
    let scene = "
        highlight = 'blinn'
        shading = 'gouraud'
        light = [
            { name = 'key', position = [2, 3, 2], ambient = 0.4 },
            { name = 'dark', position = [0, 0, 5], on = false },
            { name = 'rim', position = [-3, 1, 1], diffuse = [0.2, 0.4, 0.9] },
        ]
        [[object]]
        name = 'thing'
        shape = 'teapot'
        material = 'copper'";
    let vertex = "#version 400 core
        struct LightProperties { int type; vec4 ambient, diffuse, specular, position; };
        struct MaterialProperties { vec4 ambient, diffuse, specular; float shininess; };
        layout (std140) uniform LightBuffer { LightProperties Lights[8]; };
        layout (std140) uniform MaterialBuffer { MaterialProperties Materials[8]; };
        uniform int NumLights, Material, LightOn[8];
        uniform mat4 proj_matrix, camera_matrix, model_matrix;
        uniform vec3 EyePosition;
        layout (location = 0) in vec4 vPosition;
        layout (location = 1) in vec3 vNormal;
        out vec4 oColor;
        void main() {
            vec4 p = model_matrix * vPosition;
            vec3 n = normalize(mat3(model_matrix) * vNormal), v = normalize(EyePosition - p.xyz);
            MaterialProperties m = Materials[Material];
            oColor = vec4(0);
            for (int i = 0; i < NumLights; i++) {
                if (LightOn[i] == 0) continue;
                vec3 l = normalize(Lights[i].position.xyz - p.xyz);
                oColor += Lights[i].ambient * m.ambient + Lights[i].diffuse * m.diffuse * max(dot(n, l), 0);
                if (dot(n, l) > 0)
                    oColor += Lights[i].specular * m.specular * pow(max(dot(n, normalize(l + v)), 0), m.shininess);
            }
            gl_Position = proj_matrix * camera_matrix * p;
        }";
    let fragment = "#version 400 core\nin vec4 oColor; out vec4 color; void main() { color = oColor; }";
    let uniforms = "[uniforms]
        Lights = [{ bind = 'key' }, { bind = 'dark' }, { bind = 'rim' }]
        LightOn = [{ bind = 'key.on' }, { bind = 'dark.on' }, { bind = 'rim.on' }]
        'Materials[2]' = { bind = 'thing.material' }
        NumLights = 3
        Material = 2
        proj_matrix = { bind = 'camera.projection' }
        camera_matrix = { bind = 'camera.view' }
        model_matrix = { bind = 'thing.model' }
        EyePosition = { bind = 'camera.position' }";
    assert_like_built_in(scene, vertex, fragment, "", uniforms);
}

#[test]
fn separate_matrices_with_the_normal_as_a_colour() {
    let scene = "
        light = [{ name = 'lamp', position = [0, 2, 4], orbit.period = 11 }]
        [[object]]
        name = 'thing'
        shape = 'torus'
        position = [0.3, 0, -0.5]
        spin = { period = 7, axis = [1, 0, 0] }
        material = { ambient = 0, diffuse = 'normal' }";
    let vertex = "#version 330
        layout(location = 0) in vec3 corner;
        layout(location = 1) in vec3 shade;
        uniform mat4 Projection, Camera, ModelRotation, ModelTranslation, NormalMatrix, LightRotation;
        out vec3 paint, normal, toLight;
        void main() {
            vec4 seen = Camera * ModelTranslation * ModelRotation * vec4(corner, 1);
            paint = shade;
            normal = (NormalMatrix * vec4(shade * 2 - 1, 0)).xyz;
            toLight = (Camera * LightRotation * vec4(0, 2, 4, 1) - seen).xyz;
            gl_Position = Projection * seen;
        }";
    let fragment = "#version 330
        in vec3 paint, normal, toLight;
        out vec3 color;
        void main() { color = paint * max(dot(normalize(normal), normalize(toLight)), 0); }";
    let uniforms = "[uniforms]
        Projection = { bind = 'camera.projection' }
        Camera = { bind = 'camera.view' }
        ModelRotation = { bind = 'thing.turn' }
        ModelTranslation = { bind = 'thing.translation' }
        NormalMatrix = { bind = 'thing.normal_matrix' }
        LightRotation = { bind = 'lamp.turn' }";
    assert_like_built_in(scene, vertex, fragment, ", attributes = { shade = 'normal_color' }", uniforms);
}

#[test]
fn an_attribute_whose_name_says_nothing_is_an_error_that_shows_the_fix() {
    let folder = Folder::with(&[
        ("a.vert", "in vec4 aPos;\nin vec4 wobble;\nvoid main() { gl_Position = aPos + wobble; }"),
        ("a.frag", "void main() { gl_FragColor = vec4(1); }"),
        ("a.toml", "object = [{ shape = 'cube', shader = { vertex = 'a.vert', fragment = 'a.frag' } }]"),
    ]);
    let message = folder.refuses("render a.toml");
    assert!(message.contains("a.vert:2") && message.contains("attributes = { wobble"), "{message}");
}
