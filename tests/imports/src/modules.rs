//! Reading a crate's modules, with the paths that each of them names.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Attribute, ItemMod, ItemUse, UseTree, Visibility};

/// A path, such as `["super", "file", "Page"]`. That of a module starts from its crate's root.
pub type Names = Vec<String>;

/// What one file says of others.
#[derive(Default)]
pub struct Module {
    /// What each name in a `use` stands for.
    pub aliases: BTreeMap<String, Names>,
    /// Every path that it needs. What it only passes on with `pub use` is not among them.
    pub needs: Vec<Names>,
    children: Vec<String>,
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let says_test = |it: &Attribute| it.parse_args::<syn::Ident>().is_ok_and(|name| name == "test");
    attributes.iter().any(|it| it.path().is_ident("cfg") && says_test(it))
}

/// Each path of a `use`, with the name that it gets.
fn flatten(tree: &UseTree, mut path: Names) -> Vec<(String, Names)> {
    let (name, alias) = match tree {
        UseTree::Path(step) => {
            path.push(step.ident.to_string());
            return flatten(&step.tree, path);
        }
        UseTree::Group(group) => {
            return group.items.iter().flat_map(|tree| flatten(tree, path.clone())).collect();
        }
        UseTree::Glob(_) => return vec![("*".to_owned(), path)],
        UseTree::Name(last) => (&last.ident, None),
        UseTree::Rename(last) => (&last.ident, Some(last.rename.to_string())),
    };
    path.extend((name != "self").then(|| name.to_string()));
    vec![(alias.or(path.last().cloned()).unwrap_or_default(), path)]
}

impl Visit<'_> for Module {
    fn visit_item_mod(&mut self, item: &ItemMod) {
        match &item.content {
            _ if is_for_tests(&item.attrs) => {}
            None => self.children.push(item.ident.to_string()),
            // A module within the file counts as part of it, and its `super` is the file.
            Some((_, items)) => {
                let mut inner = Self::default();
                items.iter().for_each(|item| inner.visit_item(item));
                let outside = |path: Names| path[usize::from(path[0] == "super")..].to_vec();
                self.needs.extend(inner.needs.into_iter().map(outside));
            }
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        for (name, path) in flatten(&item.tree, Vec::new()) {
            if matches!(item.vis, Visibility::Inherited) {
                self.needs.push(path.clone());
            }
            self.aliases.insert(name, path);
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.needs.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    // `pub(in crate::x)` needs nothing of `x`.
    fn visit_visibility(&mut self, _: &Visibility) {}
}

/// All the modules of the crate whose root is this file.
pub fn read(root: &Path) -> Result<BTreeMap<Names, Module>, Box<dyn Error>> {
    let mut modules = BTreeMap::new();
    let mut pending = vec![(Names::new(), root.to_owned())];
    while let Some((names, file)) = pending.pop() {
        let text = std::fs::read_to_string(&file).map_err(|it| format!("{file:?}: {it}"))?;
        let mut module = Module::default();
        module.visit_file(&syn::parse_file(&text)?);
        for child in &module.children {
            let names = [&names[..], std::slice::from_ref(child)].concat();
            let folder = root.with_file_name(names.join("/"));
            let alone = folder.with_extension("rs");
            pending.push((names, if alone.exists() { alone } else { folder.join("mod.rs") }));
        }
        modules.insert(names, module);
    }
    Ok(modules)
}
