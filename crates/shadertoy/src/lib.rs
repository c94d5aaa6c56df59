//! Shadertoy's JSON: the API's answer, an export, or an export of several.
//!
//! A scene names the code of one pass as `FILE.json#PASS`, or among several shaders as `FILE.json#SHADER#PASS`.

mod json;

use json::word;
use shadelab_base::{Error, Place, Result, choices, unknown};

choices! {
    /// A pass's tab on the site, in the order that they run.
    Tab {
        Common = "Common", BufferA = "Buffer A", BufferB = "Buffer B", BufferC = "Buffer C", BufferD = "Buffer D",
        CubeA = "Cube A", Image = "Image", Sound = "Sound",
    }
}

/// Each buffer, and its id in the API and in an export.
const BUFFERS: [(Tab, [&str; 2]); 4] = [
    (Tab::BufferA, ["257", "4dxgr8"]),
    (Tab::BufferB, ["258", "xsxgr8"]),
    (Tab::BufferC, ["259", "4sxgr8"]),
    (Tab::BufferD, ["260", "xdfgr8"]),
];

pub const CHANNELS: usize = 4;

pub struct Toy {
    pub title: String,
    /// In the order that they run.
    pub passes: Vec<Pass>,
}

pub struct Pass {
    pub tab: Tab,
    /// What the file calls it.
    pub name: String,
    pub code: String,
    pub inputs: Vec<Input>,
}

pub struct Input {
    pub channel: usize,
    pub source: Source,
    pub is_linear: bool,
    pub has_mipmaps: bool,
    pub repeats: bool,
    /// Whether a picture's bottom is at t = 0.
    pub is_upright: bool,
    pub is_srgb: bool,
}

/// What a channel reads. A file goes by its name without a folder.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Pass(Tab),
    Picture(String),
    Cube(String),
    Volume(String),
    Keyboard,
    Sound,
    Video,
}

/// The JSON file that a name starts with, and what follows its `#`.
pub fn split_name(name: &str) -> Option<(&str, &str)> {
    let end = name.to_ascii_lowercase().find(".json#")? + ".json".len();
    Some((&name[..end], &name[end + 1..]))
}

fn buffer_with(id: &serde_json::Value) -> Option<Tab> {
    BUFFERS.iter().find(|(_, ids)| ids.contains(&word(id).as_str())).map(|&(tab, _)| tab)
}

fn tab_of(pass: &json::Pass) -> Result<Tab> {
    let by_name = || {
        let letter = pass.name.trim().to_lowercase().pop()?;
        "abcd".find(letter).map(|index| BUFFERS[index].0)
    };
    Ok(match pass.r#type.to_lowercase().as_str() {
        "image" | "" => Tab::Image,
        "common" => Tab::Common,
        "cubemap" => Tab::CubeA,
        "sound" => Tab::Sound,
        "buffer" => {
            let by_id = pass.outputs.first().and_then(|output| buffer_with(&output.id));
            by_id.or_else(by_name).ok_or_else(|| Error::input("its `outputs` do not say which buffer it fills"))?
        }
        other => return Err(Error::input(unknown("type", other, ["image", "buffer", "common", "cubemap", "sound"]))),
    })
}

fn source_of(input: &json::Input) -> Result<Source> {
    let path = input.src.as_deref().or(input.filepath.as_deref()).unwrap_or_default();
    let file = path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    let kind = input.ctype.as_deref().or(input.r#type.as_deref()).unwrap_or_default();
    Ok(match kind.to_lowercase().as_str() {
        "buffer" => {
            let by_file = (0..BUFFERS.len()).find(|index| file == format!("buffer0{index}.png"));
            let tab = buffer_with(&input.id).or(by_file.map(|index| BUFFERS[index].0));
            Source::Pass(tab.ok_or_else(|| Error::input(format!("the id {} is none of buffers A to D", input.id)))?)
        }
        "cubemap" if file == "cubemap00.png" || matches!(&*word(&input.id), "41" | "4dx3rr") => {
            Source::Pass(Tab::CubeA)
        }
        "cubemap" => Source::Cube(file),
        "texture" => Source::Picture(file),
        "volume" => Source::Volume(file),
        "keyboard" => Source::Keyboard,
        "music" | "musicstream" | "mic" => Source::Sound,
        "video" | "webcam" => Source::Video,
        other => {
            let kinds = ["buffer", "texture", "cubemap", "volume", "keyboard", "music", "mic", "video", "webcam"];
            return Err(Error::input(unknown("kind of input", other, kinds)));
        }
    })
}

impl Input {
    fn read(input: &json::Input) -> Result<Self> {
        if input.channel >= CHANNELS {
            return Err(Error::input("the channels are 0 to 3"));
        }
        let sampler = &input.sampler;
        let source = source_of(input)?;
        // The oldest files have no samplers.
        let is_file = matches!(source, Source::Picture(_) | Source::Cube(_) | Source::Volume(_));
        let (is_linear, has_mipmaps) = match word(&sampler.filter).as_str() {
            "nearest" | "none" => (false, false),
            "linear" => (true, false),
            "mipmap" => (true, true),
            "null" => (true, is_file),
            other => return Err(Error::input(unknown("filter", other, ["nearest", "linear", "mipmap"]))),
        };
        let repeats = match word(&sampler.wrap).as_str() {
            "clamp" => false,
            "repeat" => true,
            "null" => is_file,
            other => return Err(Error::input(unknown("wrap", other, ["clamp", "repeat"]))),
        };
        Ok(Self {
            channel: input.channel,
            source,
            is_linear,
            has_mipmaps,
            repeats,
            is_upright: word(&sampler.vflip) == "true",
            is_srgb: word(&sampler.srgb) == "true",
        })
    }
}

impl Pass {
    fn read(pass: json::Pass) -> Result<Self> {
        let tab = tab_of(&pass).map_err(|error| error.within(format!("the pass `{}`", pass.name)))?;
        let name = if pass.name.trim().is_empty() { tab.word().to_owned() } else { pass.name };
        let mut inputs = Vec::new();
        for input in pass.inputs.iter().filter(|_| tab != Tab::Sound) {
            let read = Input::read(input);
            inputs.push(read.map_err(|error| error.within(format!("{name}, channel {}", input.channel)))?);
        }
        Ok(Self { tab, name, code: pass.code, inputs })
    }
}

impl Toy {
    /// Reads the shader with that id or name from the text of `file`, or else the first.
    pub fn read(text: &str, file: &str, wanted: Option<&str>) -> Result<Self> {
        let read = json::shaders(text, file).and_then(|shaders| Self::chosen(shaders, wanted));
        read.map_err(|error| error.at(Place::file(file)))
    }

    fn chosen(mut shaders: Vec<json::Holder>, wanted: Option<&str>) -> Result<Self> {
        let mut index = 0;
        if let Some(wanted) = wanted {
            let infos = || shaders.iter().map(|shader| &shader.info);
            let by_name = || infos().position(|info| info.name.trim().eq_ignore_ascii_case(wanted.trim()));
            let missing = || Error::input(unknown("shader", wanted, infos().flat_map(|info| [&info.name, &info.id])));
            index = infos().position(|info| info.id == wanted).or_else(by_name).ok_or_else(missing)?;
        }
        let shader = shaders.swap_remove(index);
        let mut passes = shader.renderpass.into_iter().flatten().map(Pass::read).collect::<Result<Vec<_>>>()?;
        passes.sort_by_key(|pass| pass.tab as usize);
        if let Some([_, twin]) = passes.array_windows().find(|[first, second]| first.tab == second.tab) {
            return Err(Error::input(format!("two passes are both {}", twin.tab.word())));
        }
        let toy = Self { title: shader.info.name.trim().into(), passes };
        toy.pass(Tab::Image).ok_or_else(|| Error::input("this shader has no pass of type `image`"))?;
        Ok(toy)
    }

    pub fn pass(&self, tab: Tab) -> Option<&Pass> {
        self.passes.iter().find(|pass| pass.tab == tab)
    }
}

impl Pass {
    /// The pass that `part`, which follows the file's name and a `#`, stands for.
    pub fn named(text: &str, file: &str, part: &str) -> Result<Self> {
        let (shader, tab) = part.rsplit_once('#').map_or((None, part), |(shader, tab)| (Some(shader), tab));
        let mut passes = Toy::read(text, file, shader)?.passes;
        let index = passes.iter().position(|pass| pass.tab.word().eq_ignore_ascii_case(tab));
        let missing = || Error::input(unknown("pass", tab, passes.iter().map(|pass| pass.tab.word())));
        let index = index.ok_or_else(|| missing().at(Place::file(file)))?;
        Ok(passes.swap_remove(index))
    }
}
