//! What a program takes from outside: attributes, uniforms and samplers, and where their values lie.

use crate::spirv::{Decoration, Global, Id, Leaf, Module, Numeric, SamplerKind, Scalar, StorageClass, Type};
use crate::{Shader, Stage, user_name};
use rustc_hash::FxHashMap;
use shadelab_base::{Error, ErrorKind, Place, Result, limits};

/// A vertex shader's input.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    /// Its name in the text that the driver compiles.
    pub driver_name: String,
    pub kind: Numeric,
    pub place: Place,
}

impl Attribute {
    pub fn is_integer(&self) -> bool {
        self.kind.scalar != Scalar::Float
    }
}

/// A uniform number, vector or matrix. Arrays and structs are listed element by element.
#[derive(Clone, Debug)]
pub struct Uniform {
    /// Its name in GLSL, such as `lights[2].position`.
    pub name: String,
    /// For a member of a block with an instance name: its name under the block's name, and alone.
    pub aliases: Vec<String>,
    pub driver_name: String,
    pub kind: Numeric,
    /// The index of its block.
    pub block: usize,
    /// Whether any stage mentions the variable that it is part of.
    pub used: bool,
    /// Whether any stage reads this very part.
    pub read: bool,
    /// Whether its declaration gives it a value.
    pub initialised: bool,
    pub place: Place,
    offset: usize,
    /// Words from one column to the next, and from one row to the next.
    strides: [usize; 2],
}

impl Uniform {
    /// Where each of its numbers starts in its block, column by column.
    pub fn words(&self) -> impl Iterator<Item = usize> + use<> {
        let offset = self.offset;
        let [column, row] = self.strides;
        let rows = self.kind.rows;
        (0..self.kind.columns).flat_map(move |x| (0..rows).map(move |y| offset + x * column + y * row))
    }

    /// Writes numbers into its block, converted to its type.
    pub fn write(&self, block: &mut [u32], numbers: impl IntoIterator<Item = f64>) {
        for (word, number) in self.words().zip(numbers) {
            block[word] = match self.kind.scalar {
                Scalar::Float | Scalar::Double => (number as f32).to_bits(),
                Scalar::Int | Scalar::Uint => number as i64 as u32,
                Scalar::Bool => (number != 0.0).into(),
            };
        }
    }

    /// Reads its numbers from its block.
    pub fn read(&self, block: &[u32]) -> impl Iterator<Item = f64> {
        self.words().map(|word| number(self.kind.scalar, block[word]))
    }
}

fn number(scalar: Scalar, bits: u32) -> f64 {
    match scalar {
        Scalar::Float | Scalar::Double => f32::from_bits(bits).into(),
        Scalar::Int => (bits as i32).into(),
        Scalar::Uint | Scalar::Bool => bits.into(),
    }
}

/// A draw copies each block that it changes, so loose uniforms start a new one after this many words. An object's
/// matrix then never drags a long array along.
const LOOSE_WORDS: usize = 256;

/// A buffer of uniforms: a std140 uniform block, or some loose uniforms packed together.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// A uniform block's name to the driver.
    pub name: Option<String>,
    /// Its words before anything is set: zeros, and the uniforms' initialisers.
    pub defaults: Vec<u32>,
}

#[derive(Clone, Debug)]
pub struct Sampler {
    pub name: String,
    pub driver_name: String,
    pub kind: SamplerKind,
    pub is_shadow: bool,
    /// The texture unit that its declaration asks for.
    pub binding: Option<u32>,
    /// As for a [`Uniform`].
    pub used: bool,
    pub read: bool,
    pub place: Place,
}

/// Where one scalar of a uniform variable is kept.
#[derive(Clone, Copy, Debug)]
pub enum Storage {
    Word { block: usize, word: usize, scalar: Scalar },
    Sampler(usize),
}

/// All that a program's stages take from outside. What several stages declare is listed once.
#[derive(Debug, Default)]
pub struct Interface {
    /// The attributes that the vertex shader uses.
    pub attributes: Vec<Attribute>,
    pub uniforms: Vec<Uniform>,
    pub blocks: Vec<Block>,
    pub samplers: Vec<Sampler>,
    storage: FxHashMap<(Stage, Id), Vec<Storage>>,
    /// The uniforms by their names, and for those of a uniform block by that block too.
    by_name: FxHashMap<(Option<usize>, String), usize>,
    /// The block that loose uniforms are being added to.
    loose_block: usize,
    loose_words: usize,
}

impl Interface {
    pub(crate) fn new() -> Self {
        Self { blocks: vec![Block::default()], ..Self::default() }
    }

    /// Where each scalar of a stage's uniform variable is kept.
    pub fn storage(&self, stage: Stage, variable: Id) -> &[Storage] {
        &self.storage[&(stage, variable)]
    }

    pub(crate) fn add(&mut self, shader: &Shader, bindings: &[(String, u32)]) -> Result<()> {
        let module = &shader.module;
        for global in &module.globals {
            let place = shader.declaration(global);
            let added = limits::SHADER_WORDS.check(module.size(global.kind)).and_then(|()| match global.class {
                StorageClass::UniformConstant | StorageClass::Uniform => {
                    let storage = self.add_uniforms(module, global, &place, bindings)?;
                    self.storage.insert((shader.stage, global.id), storage);
                    Ok(())
                }
                StorageClass::Input if shader.stage == Stage::Vertex && global.used => {
                    self.add_attribute(module, global, &place)
                }
                StorageClass::Input | StorageClass::Output | StorageClass::Private => Ok(()),
                other => Err(unsupported(&format!("{other:?} storage"))),
            });
            added.map_err(|error| error.at(place))?;
        }
        Ok(())
    }

    fn add_attribute(&mut self, module: &Module, global: &Global, place: &Place) -> Result<()> {
        if module.decoration(global.id, None, Decoration::BuiltIn).is_none() {
            let kind = module.numeric(global.kind).filter(|kind| kind.scalar != Scalar::Double);
            let kind = kind.ok_or_else(|| unsupported("an attribute that is an array or of doubles"))?;
            let driver_name = module.name(global.id, None).to_owned();
            self.attributes.push(Attribute { name: user_name(&driver_name), driver_name, kind, place: place.clone() });
        }
        Ok(())
    }

    fn add_uniforms(
        &mut self,
        module: &Module,
        global: &Global,
        place: &Place,
        bindings: &[(String, u32)],
    ) -> Result<Vec<Storage>> {
        let variable = module.name(global.id, None);
        let block_type = (global.class == StorageClass::Uniform).then(|| module.block_of(global));
        if block_type.is_some_and(|block| module.decoration(block, None, Decoration::BufferBlock).is_some()) {
            return Err(unsupported("a shader storage buffer"));
        }
        let mut initial = global.initializer.map(|id| module.constants[&id].1.iter());
        let mut storage = Vec::new();
        let filled = self.blocks[self.loose_block].defaults.len();
        if block_type.is_none() && filled > 0 && filled + module.size(global.kind) > LOOSE_WORDS {
            self.loose_block = self.blocks.len();
            self.blocks.push(Block::default());
        }
        for (leaf, is_read) in module.leaves(global.kind).into_iter().zip(module.accessed_leaves(global)) {
            let driver_name = format!("{variable}{}", leaf.path).trim_start_matches('.').to_owned();
            let name = user_name(&driver_name);
            let kind = match leaf.kind {
                Type::Numeric(kind) if kind.scalar == Scalar::Double => {
                    return Err(unsupported("a double in a uniform struct or block"));
                }
                Type::Numeric(kind) => *kind,
                Type::Sampler { kind, is_shadow } => {
                    let index =
                        self.samplers.iter().position(|known| known.name == name).unwrap_or(self.samplers.len());
                    if index == self.samplers.len() {
                        let binding = bindings.iter().find(|(bound, _)| *bound == name).map(|(_, unit)| *unit);
                        self.samplers.push(Sampler {
                            name,
                            driver_name,
                            kind: *kind,
                            is_shadow: *is_shadow,
                            binding,
                            used: false,
                            read: false,
                            place: place.clone(),
                        });
                    }
                    self.samplers[index].used |= global.used;
                    self.samplers[index].read |= is_read;
                    storage.push(Storage::Sampler(index));
                    continue;
                }
                Type::Other(name) if global.used => return Err(unsupported(&format!("a uniform of type {name}"))),
                _ => continue,
            };
            let mut uniform = Uniform {
                name,
                aliases: Vec::new(),
                driver_name,
                kind,
                block: 0,
                used: false,
                read: false,
                initialised: false,
                place: place.clone(),
                offset: 0,
                strides: [0; 2],
            };
            self.lay_out(&mut uniform, module, &leaf, block_type, !variable.is_empty());
            let index = *self
                .by_name
                .entry((block_type.map(|_| uniform.block), uniform.name.clone()))
                .or_insert(self.uniforms.len());
            if index == self.uniforms.len() {
                let end = uniform.words().max().unwrap_or(0) + 1;
                let defaults = &mut self.blocks[uniform.block].defaults;
                defaults
                    .resize(defaults.len().max(if block_type.is_none() { end } else { end.next_multiple_of(4) }), 0);
                limits::SHADER_WORDS.check(defaults.len())?;
                if block_type.is_none() {
                    self.loose_words += kind.size();
                    limits::SHADER_WORDS.check(self.loose_words)?;
                }
                self.uniforms.push(uniform);
            }
            let uniform = &mut self.uniforms[index];
            if uniform.kind != kind {
                let message =
                    format!("uniform `{}` is a {kind} here, but a {} at {}", uniform.name, uniform.kind, uniform.place);
                return Err(Error::new(ErrorKind::Shader, message));
            }
            uniform.used |= global.used;
            uniform.read |= is_read;
            if let Some(initial) = &mut initial {
                uniform.initialised = true;
                uniform.write(
                    &mut self.blocks[uniform.block].defaults,
                    initial.take(kind.size()).map(|&bits| number(kind.scalar, bits as u32)),
                );
            }
            storage.extend(uniform.words().map(|word| Storage::Word {
                block: uniform.block,
                word,
                scalar: kind.scalar,
            }));
        }
        Ok(storage)
    }

    /// Gives a uniform its block and its place in it.
    fn lay_out(
        &mut self,
        uniform: &mut Uniform,
        module: &Module,
        leaf: &Leaf,
        block_type: Option<Id>,
        has_instance: bool,
    ) {
        let (Some(block_type), Some((holder, member))) = (block_type, leaf.member) else {
            uniform.block = self.loose_block;
            uniform.offset = self.blocks[self.loose_block].defaults.len();
            uniform.strides = [uniform.kind.rows, 1];
            return;
        };
        // Each element of an array of blocks is a buffer of its own.
        let (element, inside) = leaf.path.split_once('.').unwrap_or_default();
        let name = format!("{}{element}", module.name(block_type, None));
        if has_instance {
            uniform.aliases = vec![user_name(&format!("{name}.{inside}")), user_name(inside)];
        }
        uniform.block =
            self.blocks.iter().position(|block| block.name.as_ref() == Some(&name)).unwrap_or(self.blocks.len());
        if uniform.block == self.blocks.len() {
            self.blocks.push(Block { name: Some(name), defaults: Vec::new() });
        }
        let decoration = |decoration| module.decoration(holder, Some(member), decoration);
        let stride = decoration(Decoration::MatrixStride).unwrap_or(0) as usize / 4;
        uniform.offset = leaf.offset / 4;
        uniform.strides =
            if decoration(Decoration::RowMajor).is_some() && stride > 0 { [1, stride] } else { [stride, 1] };
    }
}

impl Module {
    /// A variable's type, or its element's if it is an array: for an interface block, the block.
    pub fn block_of(&self, global: &Global) -> Id {
        if let Type::Array(element, _) = self.kind(global.kind) { *element } else { global.kind }
    }
}

fn unsupported(what: &str) -> Error {
    Error::new(ErrorKind::Unsupported, format!("{what} is not supported"))
}
