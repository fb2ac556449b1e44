//! The seven containers, and what table 6.2 of the JTestCraft thesis gives for their namesakes.

pub struct Subject {
    pub name: &'static str,
    pub methods: &'static [&'static str],
    /// Methods with branches that are not under test.
    pub others: &'static [&'static str],
    /// Seconds and tests at 5 to 8 calls. `*` ran out of time and `-` out of memory.
    pub rostra: [&'static str; 4],
    pub symstra: [&'static str; 4],
}

pub const PUBLISHED_FROM: usize = 5;

#[rustfmt::skip]
pub const SUBJECTS: [Subject; 7] = [
    Subject {
        name: "IntStack",
        methods: &["push", "pop"],
        others: &[],
        rostra: ["12.76 s, 5766", "*207.59 s, 47208", "*689.02 s, 52480", "-"],
        symstra: ["0.26 s, 18", "0.47 s, 24", "0.54 s, 32", "0.67 s, 40"],
    },
    Subject {
        name: "UBStack",
        methods: &["push", "pop"],
        others: &[],
        rostra: ["4.98 s, 1950", "31.83 s, 13734", "*269.68 s, 54176", "-"],
        symstra: ["0.85 s, 43", "1.24 s, 67", "1.57 s, 94", "2.33 s, 141"],
    },
    Subject {
        name: "BinSearchTree",
        methods: &["insert", "remove"],
        others: &[],
        rostra: ["4.80 s, 1460", "23.05 s, 7188", "-", "-"],
        symstra: ["4.07 s, 350", "15.22 s, 1274", "70.94 s, 4706", "*251.30 s, 12626"],
    },
    Subject {
        name: "BinomialHeap",
        methods: &["insert", "extractMin", "delete"],
        others: &[],
        rostra: ["4.97 s, 1320", "50.92 s, 12168", "-", "-"],
        symstra: ["1.41 s, 40", "3.59 s, 66", "5.67 s, 86", "17.53 s, 157"],
    },
    Subject {
        name: "LinkedList",
        methods: &["add", "remove", "removeLast"],
        others: &[],
        rostra: ["32.61 s, 8591", "*412.00 s, 20215", "-", "-"],
        symstra: ["0.56 s, 25", "0.66 s, 33", "0.80 s, 42", "0.94 s, 52"],
    },
    Subject {
        name: "TreeMap",
        methods: &["put", "remove"],
        others: &["getOrDefault"],
        rostra: ["3.52 s, 560", "12.42 s, 2076", "41.89 s, 6580", "-"],
        symstra: ["3.79 s, 114", "17.32 s, 386", "38.15 s, 698", "173.71 s, 2074"],
    },
    Subject {
        name: "HeapArray",
        methods: &["insert", "extractMax"],
        others: &[],
        rostra: ["3.75 s, 1296", "-", "-", "-"],
        symstra: ["2.79 s, 51", "5.77 s, 96", "14.52 s, 175", "28.50 s, 389"],
    },
];
