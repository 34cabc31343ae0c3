//! Reduces the symbols of C, C++ and Rust functions to the names that people call them by.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::support::pattern::pattern;

/// The namespaces of the standard libraries of C++ and Rust, and of the crates inside Rust's.
const LIBRARY_NAMESPACES: [&str; 4] = ["std", "core", "alloc", "hashbrown"];
/// What keeps a name such as `operator new` in one piece while a symbol is split into words.
const NO_BREAK_SPACE: &str = "\u{a0}";

/// The qualified name of a demangled symbol, such as `algo::sort` for
/// `void algo::sort<int>(int*) [clone .part.0]`. Overloads, instances of a template and a
/// compiler's clones all get the same name.
pub fn qualified_name(symbol: &str) -> String {
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        let clone =
            r"(\.(constprop|isra|part|cold|lto_priv|localalias|llvm|specialized|__uniq|\d+))+$";
        let text = format!(r"\(anonymous namespace\)::| ?\[(clone |abi:)[^\]]*\]|@.*$|{clone}");
        pattern(&text)
    });
    let symbol = NOISE.replace_all(symbol, "");
    let name = without_brackets(&without_impl_brackets(&symbol));
    let name = name.replace(" const::", "::").replace("::::", "::");
    // What remains around the name is a return type before it, and qualifiers after it.
    let mut words = name.split_ascii_whitespace().rev();
    let name = words.find(|word| !["const", "volatile", "&", "&&"].contains(word));
    let name = name.unwrap_or_default().trim_end_matches("::");
    name.replace(NO_BREAK_SPACE, " ")
}

/// Whether `wanted` is the whole of a qualified `name`, or its last parts. A dot may stand for `::`.
pub fn is_called(name: &str, wanted: &str) -> bool {
    let [name, wanted] = [name, wanted].map(|text| format!("::{}", text.replace('.', "::")));
    name.ends_with(&wanted)
}

/// Whether a qualified name is a standard library's, is reserved for the compiler, or is only an address.
pub fn is_library_name(name: &str) -> bool {
    let namespace = name.split_once("::").map(|(first, _)| first);
    name.is_empty()
        || name.starts_with("__")
        || name.starts_with("0x")
        || namespace.is_some_and(|namespace| LIBRARY_NAMESPACES.contains(&namespace))
}

/// Turns Rust's `<Type as Trait>::method` and `<Type>::method` into `Type::method`. A type without
/// a path, such as a slice, gives way to its trait, and without one is the standard library's.
fn without_impl_brackets(symbol: &str) -> String {
    if !symbol.starts_with('<') {
        return symbol.to_owned();
    }
    let end = group_length(symbol);
    let inner = symbol[1..end].strip_suffix('>').unwrap_or_default();
    let inner = without_brackets(&without_impl_brackets(inner));
    let mut words = inner.split([' ', '&', '*']);
    let owner = words.find(|word| word.contains("::")).unwrap_or("core");
    format!("{owner}{}", &symbol[end..])
}

/// Removes template arguments and parameter lists. The name of a C++ operator stays one word.
fn without_brackets(symbol: &str) -> String {
    static OPERATOR: LazyLock<Regex> = LazyLock::new(|| {
        let signs = r"\(\)|\[\]|<=>|<<=?|>>=?|->\*?|\+\+|--|&&|\|\||[-+*/%^&|~!=<>,]=?";
        pattern(&format!("^operator({signs}| [^(<]+) ?"))
    });
    let mut name = String::new();
    let mut rest = symbol;
    while let Some(letter) = rest.chars().next() {
        let starts_word = name.is_empty() || name.ends_with([':', ' ']);
        let mut length = letter.len_utf8();
        if starts_word && let Some(operator) = OPERATOR.find(rest) {
            name += &operator.as_str().trim_end().replace(' ', NO_BREAK_SPACE);
            length = operator.end();
        } else if matches!(letter, '<' | '(' | '[') {
            length = group_length(rest);
        } else {
            name.push(letter);
        }
        rest = &rest[length..];
    }
    name
}

/// The length of the bracketed group that `text` starts with.
fn group_length(text: &str) -> usize {
    let mut open = Vec::new();
    for (index, letter) in text.char_indices() {
        let is_arrow = text[..index].ends_with('-');
        match (letter, open.last()) {
            // Inside parentheses, an angle bracket may be a comparison.
            ('<', None | Some('<')) | ('(' | '[', _) => open.push(letter),
            ('>', Some('<')) if !is_arrow => _ = open.pop(),
            (')', Some('(')) | (']', Some('[')) => _ = open.pop(),
            _ => {}
        }
        if open.is_empty() {
            return index + letter.len_utf8();
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_are_reduced_to_qualified_names() {
        for (symbol, name) in [
            ("sort_items", "sort_items"),
            ("sort_items.part.0.constprop.1", "sort_items"),
            ("pthread_create@@GLIBC_2.34", "pthread_create"),
            ("main.sortItems", "main.sortItems"),
            ("f(int*, int) [clone .isra.0] [clone .cold]", "f"),
            ("(anonymous namespace)::f(void (*)(int))", "f"),
            ("std::pair<int, int> a::f<std::less<int> >(int)", "a::f"),
            ("unsigned long const* f<((1)>(2))>(int)", "f"),
            ("Tree<int>::name[abi:cxx11](int) const &", "Tree::name"),
            ("Tree::operator()(int)", "Tree::operator()"),
            ("bool operator< <int>(Box<int>, Box<int>)", "operator<"),
            ("bool a::operator!=<b<int> >(b<int>)", "a::operator!="),
            ("operator new(unsigned long)", "operator new"),
            ("cooperator<int>(int)", "cooperator"),
            (
                "A::f(int) const::{lambda(int)#1}::operator()(int) const",
                "A::f::{lambda#1}::operator()",
            ),
            ("prog::sort_items::<fn(u8) -> u8>", "prog::sort_items"),
            (
                "prog::sort_items::{{closure}}",
                "prog::sort_items::{{closure}}",
            ),
            ("prog::Heap<T>::push", "prog::Heap::push"),
            ("<prog::Heap<u8>>::push::<u8>", "prog::Heap::push"),
            (
                "<&mut prog::Heap<T> as core::iter::Iterator>::next",
                "prog::Heap::next",
            ),
            ("<[T] as prog::Sorter>::sort", "prog::Sorter::sort"),
            (
                "<[usize]>::sort_by::<prog::f::{closure#0}>",
                "core::sort_by",
            ),
            ("core::slice::<impl [T]>::sort", "core::slice::sort"),
        ] {
            assert_eq!(qualified_name(symbol), name, "{symbol}");
        }
    }

    #[test]
    fn a_name_matches_by_whole_parts() {
        assert!(is_called("a::Tree::sort", "sort") && is_called("a::Tree::sort", "Tree.sort"));
        assert!(!is_called("a::merge_sort", "sort") && !is_called("sort::helper", "sort"));
    }
}
