//! The Chinese for the operating system's common errors.

use std::io::{self, ErrorKind};

use super::{Translate, Words};

impl Translate for io::Error {
    fn chinese(&self) -> String {
        if let Some(inner) = self.get_ref() {
            return inner.downcast_ref::<Words>().map_or(inner.to_string(), |it| format!("{it:#}"));
        }
        match self.kind() {
            ErrorKind::NotFound => "文件或文件夹不存在",
            ErrorKind::PermissionDenied => "没有权限",
            ErrorKind::IsADirectory => "它是文件夹",
            ErrorKind::NotADirectory => "它不是文件夹",
            ErrorKind::StorageFull => "磁盘已满",
            ErrorKind::ReadOnlyFilesystem => "磁盘是只读的",
            _ => return self.to_string(),
        }
        .to_owned()
    }
}
