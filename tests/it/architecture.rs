//! The code keeps to the table of modules in `docs/architecture.md`.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// The modules, in the order of the table.
fn modules(root: &Path) -> Vec<String> {
    let manual = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let table = manual.split("## ").find(|section| section.starts_with("Modules")).unwrap();
    let first_cells = table.lines().filter_map(|row| row.strip_prefix("| `")?.split("` |").next());
    first_cells.flat_map(|cell| cell.split("`, `")).map(str::to_owned).collect()
}

#[test]
fn imports_go_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let modules = modules(root);
    for file in
        WalkDir::new(root.join("src")).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file())
    {
        let top = file.path().strip_prefix(root.join("src")).unwrap().iter().next().unwrap();
        let own = Path::new(top).file_stem().unwrap().to_str().unwrap();
        if ["lib", "main", "testing"].contains(&own)
            || file.path().extension().is_none_or(|extension| extension != "rs")
        {
            continue;
        }
        let rank =
            modules.iter().position(|module| module == own).unwrap_or_else(|| panic!("`{own}` is not in the table"));
        let code = fs::read_to_string(file.path()).unwrap();
        let groups = code.split("crate::{").skip(1).filter_map(|rest| rest.split(';').next());
        let grouped: Vec<_> = groups.flat_map(|group| group.split(|c: char| !c.is_alphanumeric())).collect();
        for barred in modules[rank + 1..].iter().map(String::as_str).chain((own == "render").then_some("sim")) {
            let is_imported =
                [format!("crate::{barred}::"), format!("crate::{barred};")].iter().any(|path| code.contains(path));
            assert!(!is_imported && !grouped.contains(&barred), "{} imports `{barred}`", file.path().display());
        }
    }
}
