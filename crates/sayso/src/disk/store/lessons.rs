//! The user's corrections of the matcher, which hold in every project.

use anyhow::Result;
use sayso_core::specialist::Lesson;

use super::Store;

const KEPT: u32 = 500;

impl Store {
    /// Oldest first.
    pub fn lessons(&self) -> Result<Vec<Lesson>> {
        let sql = "SELECT task, specialist FROM lessons ORDER BY id";
        self.all(sql, [], |row| Ok(Lesson { task: row.get(0)?, specialist: row.get(1)? }))
    }

    pub fn add_lesson(&self, lesson: &Lesson) -> Result<()> {
        self.run("INSERT OR REPLACE INTO lessons VALUES (NULL, ?, ?)", [&lesson.task, &lesson.specialist])?;
        self.run("DELETE FROM lessons WHERE id <= last_insert_rowid() - ?", [KEPT]).map(drop)
    }
}
