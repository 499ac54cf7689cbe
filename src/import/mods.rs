//! Where the mods of a save are.

use std::path::{Path, PathBuf};

/// The `mods` folder of the server or the game that a path into a save belongs to.
pub fn mods_folder(path: &Path) -> Option<PathBuf> {
    let path = path.canonicalize().ok()?;
    // A region file of a mod's dimension lies five folders down.
    let holding = |name| path.ancestors().take(7).find(|folder| folder.join(name).exists());
    let world = holding("level.dat").or_else(|| holding("region"));
    let above = world.and_then(Path::parent);
    // A player's worlds are in `saves`, and a server's may be in a folder of their own.
    let is_home = |folder: &&Path| above == Some(&folder.join("saves")) || folder.join("server.properties").is_file();
    let homes = [Some(&*path), above, above.and_then(Path::parent).filter(is_home)];
    homes.into_iter().flatten().map(|home| home.join("mods")).find(|mods| mods.is_dir())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::mods_folder;

    #[test]
    fn mods_are_found_from_a_server_its_world_or_a_players_save() {
        let folder = tempfile::TempDir::new().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for world in ["game/world", "game/saves/New World", "game/backups/old"] {
            fs::create_dir_all(root.join(world).join("DIM7/region")).unwrap();
            fs::write(root.join(world).join("level.dat"), "").unwrap();
        }
        fs::create_dir(root.join("game/mods")).unwrap();
        for path in ["game", "game/world", "game/world/DIM7/region", "game/saves/New World/level.dat"] {
            assert_eq!(mods_folder(&root.join(path)), Some(root.join("game/mods")), "{path}");
        }
        assert_eq!(mods_folder(&root.join("game/backups/old")), None);
        fs::create_dir_all(root.join("game/bare/region")).unwrap();
        assert_eq!(mods_folder(&root.join("game/bare")), Some(root.join("game/mods")));
    }
}
