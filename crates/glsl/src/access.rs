//! Which parts of a global variable the code can reach, as far as that shows without running it.

use crate::spirv::{Global, Id, Module, Op, Type, word, words};
use rustc_hash::{FxHashMap, FxHashSet};

/// The indices that lead into a variable. None stands for one that is not constant.
type Chain = Vec<Option<usize>>;

#[derive(Debug, Default)]
pub(crate) struct Accesses {
    chains: FxHashMap<Id, FxHashSet<Chain>>,
    /// The struct members that are taken from a copy, such as a function's parameter, by the struct's type.
    members: FxHashSet<(Id, usize)>,
}

impl Accesses {
    pub fn of(module: &Module) -> Self {
        let mut accesses = Self {
            chains: module.globals.iter().map(|global| (global.id, Default::default())).collect(),
            ..Self::default()
        };
        let mut types: FxHashMap<Id, Id> = module.globals.iter().map(|global| (global.id, global.kind)).collect();
        for instruction in module.functions.iter().flat_map(|function| function.all_inst_iter()) {
            types.extend(instruction.result_id.zip(instruction.result_type.map(|kind| module.pointee(kind))));
            let base = word(instruction, 0);
            let constant = |id| module.constants.get(&id).map(|(_, scalars)| scalars[0] as usize);
            let chain: Chain = match instruction.class.opcode {
                Op::AccessChain | Op::InBoundsAccessChain => words(instruction, 1).map(constant).collect(),
                Op::CompositeExtract => words(instruction, 1).map(|index| Some(index as usize)).collect(),
                _ => {
                    for id in instruction.operands.iter().filter_map(|operand| operand.id_ref_any()) {
                        accesses.chains.get_mut(&id).map(|chains| chains.insert(Chain::new()));
                    }
                    continue;
                }
            };
            match (accesses.chains.get_mut(&base), types.get(&base)) {
                (Some(chains), _) => _ = chains.insert(chain),
                (None, Some(&kind)) => accesses.note_members(module, kind, &chain),
                (None, None) => {}
            }
        }
        accesses
    }

    fn note_members(&mut self, module: &Module, mut kind: Id, chain: &[Option<usize>]) {
        for index in chain {
            kind = match (module.kind(kind), *index) {
                (Type::Struct(members), Some(member)) => {
                    self.members.insert((kind, member));
                    members[member]
                }
                (Type::Array(element, _), _) => *element,
                _ => return,
            };
        }
    }

    /// For each of a variable's leaves, whether the code reaches it.
    pub fn leaves(&self, module: &Module, global: &Global) -> Vec<bool> {
        let chains = Vec::from_iter(self.chains[&global.id].iter().map(Vec::as_slice));
        let mut reached = Vec::new();
        self.collect(module, global.kind, &chains, &mut reached);
        reached
    }

    /// `chains` are what is left of those that lead to this part. An empty one takes all of it, as a copy.
    fn collect(&self, module: &Module, kind: Id, chains: &[&[Option<usize>]], reached: &mut Vec<bool>) {
        let parts = match module.kind(kind) {
            Type::Array(element, length) => vec![*element; *length],
            Type::Struct(members) => members.clone(),
            _ => return reached.push(!chains.is_empty()),
        };
        let is_copied = chains.iter().any(|chain| chain.is_empty());
        let mut by_index = FxHashMap::<Option<usize>, Vec<_>>::default();
        for (index, rest) in chains.iter().filter_map(|chain| chain.split_first()) {
            by_index.entry(*index).or_default().push(rest);
        }
        for (index, part) in parts.into_iter().enumerate() {
            let mut inner =
                Vec::from_iter([Some(index), None].iter().filter_map(|key| by_index.get(key)).flatten().copied());
            if is_copied && (matches!(module.kind(kind), Type::Array(..)) || self.members.contains(&(kind, index))) {
                inner.push(&[]);
            }
            self.collect(module, part, &inner, reached);
        }
    }
}
