//! Prints the default listing of each file named on standard input, by `syn`.
//! A file that parses gets a line with its path alone, and then one line for each symbol.

use proc_macro2::{Ident, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::{ForeignItem, ImplItem, Item, TraitItem, Type, TypeParamBound};

struct Listing<'a> {
    path: &'a str,
    /// Whether `syn` passed over an item as bare tokens, so that the listing would lack it.
    incomplete: bool,
    rows: Vec<String>,
}

impl Listing<'_> {
    fn add(&mut self, kind: &str, container: &str, name: &Ident, whole: &dyn ToTokens) {
        let tokens: Vec<TokenTree> = whole.to_token_stream().into_iter().collect();
        let mut rest = &tokens[..];
        // An outer attribute or doc comment is `#` and a group.
        while matches!(&rest[0], TokenTree::Punct(mark) if mark.as_char() == '#') {
            rest = &rest[2..];
        }
        let (first, last) = (rest[0].span().start().line, rest[rest.len() - 1].span().end().line);
        let dot = if container.is_empty() { "" } else { "." };
        if name != "_" {
            let (path, name) = (self.path, name.unraw());
            self.rows.push(format!("{path}\t{kind}\t{container}{dot}{name}\t{first}\t{last}"));
        }
    }

    fn members(&mut self, item: &Item) {
        match item {
            Item::Impl(block) => {
                let owner = type_name(&block.self_ty);
                for member in &block.items {
                    match member {
                        ImplItem::Method(it) => self.add("method", &owner, &it.sig.ident, it),
                        ImplItem::Const(it) => self.add("const", &owner, &it.ident, it),
                        ImplItem::Verbatim(_) => self.incomplete = true,
                        _ => {}
                    }
                }
            }
            Item::Trait(block) => {
                let owner = block.ident.unraw().to_string();
                for member in &block.items {
                    match member {
                        TraitItem::Method(it) => self.add("method", &owner, &it.sig.ident, it),
                        TraitItem::Const(it) => self.add("const", &owner, &it.ident, it),
                        TraitItem::Verbatim(_) => self.incomplete = true,
                        _ => {}
                    }
                }
            }
            Item::ForeignMod(block) => {
                for member in &block.items {
                    match member {
                        ForeignItem::Fn(it) => self.add("function", "", &it.sig.ident, it),
                        ForeignItem::Static(it) => self.add("static", "", &it.ident, it),
                        ForeignItem::Type(it) => self.add("type", "", &it.ident, it),
                        ForeignItem::Verbatim(_) => self.incomplete = true,
                        _ => {}
                    }
                }
            }
            Item::Verbatim(_) => self.incomplete = true,
            _ => {}
        }
    }
}

impl<'ast> Visit<'ast> for Listing<'_> {
    fn visit_item(&mut self, item: &'ast Item) {
        let named = match item {
            Item::Const(it) => Some(("const", &it.ident)),
            Item::Enum(it) => Some(("enum", &it.ident)),
            Item::Fn(it) => Some(("function", &it.sig.ident)),
            Item::Macro(it) => it.ident.as_ref().map(|name| ("macro", name)),
            Item::Macro2(it) => Some(("macro", &it.ident)),
            Item::Mod(it) => Some(("module", &it.ident)),
            Item::Static(it) => Some(("static", &it.ident)),
            Item::Struct(it) => Some(("struct", &it.ident)),
            Item::Trait(it) => Some(("trait", &it.ident)),
            Item::TraitAlias(it) => Some(("trait", &it.ident)),
            Item::Type(it) => Some(("type", &it.ident)),
            Item::Union(it) => Some(("union", &it.ident)),
            _ => None,
        };
        if let Some((kind, name)) = named {
            self.add(kind, "", name, item);
        }
        self.members(item);
        visit::visit_item(self, item);
    }

    /// `const { … }` and `let … else` are bare tokens to this `syn`. Their blocks may hold items.
    fn visit_expr(&mut self, expression: &'ast syn::Expr) {
        if let syn::Expr::Verbatim(tokens) = expression {
            self.search(tokens.clone());
        }
        visit::visit_expr(self, expression);
    }
}

impl Listing<'_> {
    fn search(&mut self, tokens: proc_macro2::TokenStream) {
        for token in tokens {
            if let TokenTree::Group(group) = &token {
                match syn::parse2::<syn::Block>(token.clone().into()) {
                    Ok(block) => self.visit_block(&block),
                    Err(_) => self.search(group.stream()),
                }
            }
        }
    }
}

fn type_name(shape: &Type) -> String {
    let last = |path: &syn::Path| path.segments.last().unwrap().ident.unraw().to_string();
    match shape {
        Type::Path(it) => last(&it.path),
        Type::Macro(it) => last(&it.mac.path),
        Type::Reference(it) => type_name(&it.elem),
        Type::Ptr(it) => type_name(&it.elem),
        Type::Paren(it) => type_name(&it.elem),
        Type::TraitObject(it) => {
            let mut names = it.bounds.iter().filter_map(|bound| match bound {
                TypeParamBound::Trait(bound) => Some(last(&bound.path)),
                TypeParamBound::Lifetime(_) => None,
            });
            names.next().unwrap_or_default()
        }
        Type::Array(_) => "array".into(),
        Type::Slice(_) => "slice".into(),
        Type::BareFn(_) => "fn".into(),
        Type::Never(_) => "never".into(),
        Type::Tuple(it) if it.elems.is_empty() => "unit".into(),
        Type::Tuple(_) => "tuple".into(),
        other => other.to_token_stream().to_string(),
    }
}

fn list(path: &str) {
    let text = std::fs::read_to_string(path).unwrap_or_else(|_| "?".into());
    if let Ok(file) = syn::parse_file(&text) {
        let mut listing = Listing { path, incomplete: false, rows: vec![path.to_string()] };
        listing.visit_file(&file);
        if !listing.incomplete {
            println!("{}", listing.rows.join("\n"));
        }
    }
}

fn main() {
    for path in std::io::stdin().lines() {
        // Spans are kept for each thread, and `syn` recurses.
        let worker = std::thread::Builder::new().stack_size(1 << 28);
        let _ = worker.spawn(move || list(&path.unwrap())).unwrap().join();
    }
}
