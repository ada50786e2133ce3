//! All that the optimizer takes for granted about the Java class library.

use quadra_ir::{ClassId, LoaderId, Program};

/// Whether the class's initializer does no more than fill in the class's own static fields. Nothing
/// can tell when such a one runs, as long as it precedes the first use of those fields, and that
/// use sees to it.
pub(crate) fn initializes_unnoticed(program: &Program, class: ClassId) -> bool {
    let name = program.class_name(class);
    let is_listed = if let Some(name) = name.strip_prefix("java/lang/") {
        matches!(
            name,
            "Object"
                | "String"
                | "StringLatin1"
                | "StringUTF16"
                | "AbstractStringBuilder"
                | "StringBuilder"
                | "StringBuffer"
                | "Math"
                | "StrictMath"
                | "Boolean"
                | "Byte"
                | "Short"
                | "Character"
                | "Integer"
                | "Long"
                | "Float"
                | "Double"
                | "Character$CharacterCache"
                | "Integer$IntegerCache"
                | "Long$LongCache"
                | "CharacterDataLatin1"
        )
    } else {
        matches!(
            name,
            "java/util/ArrayList"
                | "java/util/Arrays"
                | "java/util/HashMap$TreeNode"
                | "jdk/internal/util/ArraysSupport"
                | "jdk/internal/util/Preconditions"
        )
    };
    is_listed && program.class_loader(class) == LoaderId::BOOT
}
