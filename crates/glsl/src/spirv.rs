//! A SPIR-V module, indexed for reflection and for the `cpu` back end's compiler.
//!
//! Both see every value as a flat row of scalars: struct members and array elements in order, matrices
//! by column. A sampler counts as one.

use crate::access::Accesses;
pub use rspirv::dr::{Block, Function, Instruction, Operand};
pub use rspirv::spirv::{BuiltIn, Decoration, Dim, ExecutionMode, GlslStd450Op, ImageOperands, Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

/// The number that SPIR-V knows a type, value, block or function by.
pub type Id = u32;

/// What a number in a shader is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Float,
    Double,
    Int,
    Uint,
    Bool,
}

/// A scalar, a vector (one column) or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    pub scalar: Scalar,
    pub rows: usize,
    pub columns: usize,
}

impl Numeric {
    /// How many numbers it holds.
    pub fn size(self) -> usize {
        self.rows * self.columns
    }
}

impl std::fmt::Display for Numeric {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (name, prefix) =
            [("float", ""), ("double", "d"), ("int", "i"), ("uint", "u"), ("bool", "b")][self.scalar as usize];
        match (self.columns, self.rows) {
            (1, 1) => out.write_str(name),
            (1, rows) => write!(out, "{prefix}vec{rows}"),
            (columns, rows) if columns == rows => write!(out, "{prefix}mat{rows}"),
            (columns, rows) => write!(out, "{prefix}mat{columns}x{rows}"),
        }
    }
}

shadelab_base::choices! {
    /// The kinds of sampler that a scene can give a texture to.
    SamplerKind { D2 = "2d", D1 = "1d", D3 = "3d", Cube = "cube", D2Array = "array", D2Multisample = "multisample" }
}

impl SamplerKind {
    pub fn glsl_name(self) -> &'static str {
        match self {
            Self::D1 => "sampler1D",
            Self::D2 => "sampler2D",
            Self::D3 => "sampler3D",
            Self::Cube => "samplerCube",
            Self::D2Array => "sampler2DArray",
            Self::D2Multisample => "sampler2DMS",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Numeric(Numeric),
    Array(Id, usize),
    Struct(Vec<Id>),
    Pointer(Id),
    /// A shadow sampler compares its texels with a reference.
    Sampler {
        kind: SamplerKind,
        is_shadow: bool,
    },
    /// Something that neither back end feeds, by name.
    Other(String),
}

/// A variable outside any function.
#[derive(Clone, Copy, Debug)]
pub struct Global {
    pub id: Id,
    pub class: StorageClass,
    /// The type of its value.
    pub kind: Id,
    pub initializer: Option<Id>,
    /// Whether any function that can run mentions it.
    pub used: bool,
}

/// A number, vector, matrix or sampler inside a variable.
#[derive(Clone, Debug)]
pub struct Leaf<'a> {
    /// How GLSL names it from the variable on, such as `[2].position`.
    pub path: String,
    pub kind: &'a Type,
    /// The struct type and the member that hold it most closely.
    pub member: Option<(Id, u32)>,
    /// Where it starts in a uniform block, in bytes.
    pub offset: usize,
}

/// A decoration or a name belongs to an id, or to a member of that struct type.
type Target = (Id, Option<u32>);

#[derive(Debug)]
pub struct Module {
    pub functions: Vec<Function>,
    pub entry: Id,
    pub globals: Vec<Global>,
    /// One more than the greatest id.
    pub bound: usize,
    /// The constants' types and their scalars. A true `bool` is 1.
    pub constants: FxHashMap<Id, (Id, Vec<u64>)>,
    types: FxHashMap<Id, (Type, usize)>,
    /// The element type of each array, the column type of each matrix and the scalar type of each vector.
    elements: FxHashMap<Id, Id>,
    names: FxHashMap<Target, String>,
    decorations: FxHashMap<(Target, Decoration), u32>,
    modes: FxHashMap<ExecutionMode, u32>,
    accesses: Accesses,
}

/// An instruction's operand at `index` as an id or a number; 0 if there is none.
pub fn word(instruction: &Instruction, index: usize) -> u32 {
    match instruction.operands.get(index) {
        Some(Operand::IdRef(word) | Operand::LiteralBit32(word) | Operand::LiteralExtInstInteger(word)) => *word,
        Some(Operand::BuiltIn(built_in)) => *built_in as u32,
        Some(Operand::ImageOperands(flags)) => flags.bits(),
        _ => 0,
    }
}

/// An instruction's operands from `start` on, as [`word`] reads them.
pub fn words(instruction: &Instruction, start: usize) -> impl Iterator<Item = u32> {
    (start..instruction.operands.len()).map(|index| word(instruction, index))
}

impl Module {
    pub(crate) fn parse(binary: &[u32]) -> Result<Self, String> {
        let mut raw = rspirv::dr::load_words(binary).map_err(|error| error.to_string())?;
        crate::calls::restore(&mut raw)?;
        let mut module = Self {
            entry: raw.entry_points.first().map_or(0, |entry| word(entry, 1)),
            bound: raw.header.map_or(0, |header| header.bound as usize),
            functions: raw.functions,
            globals: Vec::new(),
            constants: FxHashMap::default(),
            types: FxHashMap::default(),
            elements: FxHashMap::default(),
            names: FxHashMap::default(),
            decorations: FxHashMap::default(),
            modes: FxHashMap::default(),
            accesses: Accesses::default(),
        };
        for note in raw.debug_names.iter().chain(&raw.annotations).chain(&raw.execution_modes) {
            let member = matches!(note.class.opcode, Op::MemberName | Op::MemberDecorate).then(|| word(note, 1));
            let target = (word(note, 0), member);
            let at = 1 + usize::from(member.is_some());
            match &note.operands[at] {
                Operand::LiteralString(name) => _ = module.names.insert(target, name.clone()),
                Operand::Decoration(decoration) => {
                    _ = module.decorations.insert((target, *decoration), word(note, at + 1))
                }
                Operand::ExecutionMode(mode) => _ = module.modes.insert(*mode, word(note, at + 1)),
                _ => {}
            }
        }
        for function in &mut module.functions {
            crate::lifetimes::mark(function, |id| module.names.get(&(id, None)).map_or("", String::as_str));
        }
        let code = module.functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.instructions);
        let used: FxHashSet<Id> =
            code.flat_map(|instruction| &instruction.operands).filter_map(Operand::id_ref_any).collect();
        for definition in &raw.types_global_values {
            module.define(definition, &used);
        }
        module.accesses = Accesses::of(&module);
        Ok(module)
    }

    fn define(&mut self, definition: &Instruction, used: &FxHashSet<Id>) {
        let Some(id) = definition.result_id else { return };
        let first = word(definition, 0);
        let second = word(definition, 1);
        if let Some(kind) = definition.result_type {
            let scalars = match (definition.class.opcode, definition.operands.first()) {
                (Op::Variable, Some(&Operand::StorageClass(class))) => {
                    let initializer = Some(second).filter(|&id| id != 0);
                    return self.globals.push(Global {
                        id,
                        class,
                        kind: self.pointee(kind),
                        initializer,
                        used: used.contains(&id),
                    });
                }
                (Op::Constant | Op::SpecConstant, Some(&Operand::LiteralBit64(bits))) => vec![bits],
                (Op::Constant | Op::SpecConstant, _) => vec![first.into()],
                (Op::ConstantTrue | Op::SpecConstantTrue, _) => vec![1],
                (Op::ConstantComposite | Op::SpecConstantComposite, _) => {
                    words(definition, 0).flat_map(|part| self.constants[&part].1.clone()).collect()
                }
                _ => vec![0; self.size(kind).min(shadelab_base::limits::SHADER_WORDS.most)],
            };
            self.constants.insert(id, (kind, scalars));
            return;
        }
        let scalar = |scalar| Type::Numeric(Numeric { scalar, rows: 1, columns: 1 });
        let kind = match (definition.class.opcode, self.numeric(first)) {
            (Op::TypeBool, _) => scalar(Scalar::Bool),
            (Op::TypeFloat, _) => scalar(if first == 64 { Scalar::Double } else { Scalar::Float }),
            (Op::TypeInt, _) => scalar(if second == 1 { Scalar::Int } else { Scalar::Uint }),
            (Op::TypeVector, Some(element)) => Type::Numeric(Numeric { rows: second as usize, ..element }),
            (Op::TypeMatrix, Some(column)) => Type::Numeric(Numeric { columns: second as usize, ..column }),
            (Op::TypeArray, _) => Type::Array(first, self.constants[&second].1[0] as usize),
            (Op::TypeStruct, _) => Type::Struct(words(definition, 0).collect()),
            (Op::TypePointer, _) => Type::Pointer(second),
            (Op::TypeSampledImage, _) => self.kind(first).clone(),
            (Op::TypeImage, Some(texel)) => sampler(definition, texel.scalar),
            (other, _) => Type::Other(format!("{other:?}")),
        };
        let size = match &kind {
            Type::Numeric(numeric) => numeric.size(),
            Type::Array(element, length) => self.size(*element).saturating_mul(*length),
            Type::Struct(members) => {
                members.iter().fold(0, |sum: usize, &member| sum.saturating_add(self.size(member)))
            }
            _ => 1,
        };
        self.types.insert(id, (kind, size));
        self.elements.insert(id, first);
    }

    /// The type that indexing an array, matrix or vector type gives.
    pub fn element(&self, id: Id) -> Id {
        self.elements[&id]
    }

    pub fn kind(&self, id: Id) -> &Type {
        &self.types[&id].0
    }

    /// How many scalars a value of the type holds.
    pub fn size(&self, id: Id) -> usize {
        self.types[&id].1
    }

    pub fn numeric(&self, id: Id) -> Option<Numeric> {
        if let Some((Type::Numeric(numeric), _)) = self.types.get(&id) { Some(*numeric) } else { None }
    }

    /// The type that a pointer type points to.
    pub fn pointee(&self, id: Id) -> Id {
        if let Type::Pointer(target) = self.kind(id) { *target } else { id }
    }

    /// The name of a variable, function or struct type, or of a struct's member; empty if it has none.
    pub fn name(&self, id: Id, member: Option<u32>) -> &str {
        self.names.get(&(id, member)).map_or("", String::as_str)
    }

    /// A decoration's value, 0 for one that has none, if it is there.
    pub fn decoration(&self, id: Id, member: Option<u32>, decoration: Decoration) -> Option<u32> {
        self.decorations.get(&((id, member), decoration)).copied()
    }

    /// An execution mode's value, 0 for one that has none, if it is set.
    pub fn mode(&self, mode: ExecutionMode) -> Option<u32> {
        self.modes.get(&mode).copied()
    }

    /// For each of a variable's leaves, whether the code reaches it. A struct's member may be left alone.
    pub fn accessed_leaves(&self, global: &Global) -> Vec<bool> {
        self.accesses.leaves(self, global)
    }

    /// The leaves of a type, in the order of its scalars.
    pub fn leaves(&self, id: Id) -> Vec<Leaf<'_>> {
        let mut leaves = Vec::new();
        self.collect(id, Leaf { path: String::new(), kind: self.kind(id), member: None, offset: 0 }, &mut leaves);
        leaves
    }

    fn collect<'a>(&'a self, id: Id, at: Leaf<'a>, leaves: &mut Vec<Leaf<'a>>) {
        match self.kind(id) {
            Type::Array(element, length) => {
                let stride = self.decoration(id, None, Decoration::ArrayStride).unwrap_or(0) as usize;
                for index in 0..*length {
                    self.collect(
                        *element,
                        Leaf { path: format!("{}[{index}]", at.path), offset: at.offset + index * stride, ..at },
                        leaves,
                    );
                }
            }
            Type::Struct(members) => {
                for (&member, index) in members.iter().zip(0..) {
                    let offset = at.offset + self.decoration(id, Some(index), Decoration::Offset).unwrap_or(0) as usize;
                    let path = format!("{}.{}", at.path, self.name(id, Some(index)));
                    self.collect(member, Leaf { path, member: Some((id, index)), offset, ..at }, leaves);
                }
            }
            kind => leaves.push(Leaf { kind, ..at }),
        }
    }
}

fn sampler(image: &Instruction, texel: Scalar) -> Type {
    let Operand::Dim(shape) = image.operands[1] else { unreachable!("an image's second operand is its shape") };
    let flags = [(4, "MS"), (3, "Array"), (2, "Shadow")]
        .map(|(index, name)| if word(image, index) == 1 { name } else { "" })
        .concat();
    let base = match (texel, word(image, 5)) {
        (_, 2) => "image",
        (Scalar::Int, _) => "isampler",
        (Scalar::Uint, _) => "usampler",
        _ => "sampler",
    };
    let name = format!("{base}{}{flags}", format!("{shape:?}").replace("DimRect", "2DRect").replace("Dim", ""));
    let kind = SamplerKind::ALL.iter().find(|kind| kind.glsl_name() == name.trim_end_matches("Shadow"));
    kind.map_or_else(|| Type::Other(name.clone()), |&kind| Type::Sampler { kind, is_shadow: name.ends_with("Shadow") })
}
