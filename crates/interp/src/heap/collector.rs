//! A precise mark-region collector. It marks the whole extent of each live object in a bitmap, so
//! the gaps in the bitmap are the free space, and garbage is never visited.

use fixedbitset::FixedBitSet;

use super::allocator::{FIRST_ADDRESS, SMALL_OBJECT};
use super::{ALIGNMENT, Heap, Strength, element_address};
use crate::word::{Ref, Storage};

/// The offsets of the fields of `java.lang.ref.Reference` that the collector uses.
#[derive(Clone, Copy, Default)]
pub(crate) struct ReferenceFields {
    pub referent: u32,
    pub next: u32,
    pub discovered: u32,
}

/// Which objects survived a collection.
pub(crate) struct Marks(FixedBitSet);

impl Marks {
    pub(crate) fn is_live(&self, object: Ref) -> bool {
        self.0.contains((object.0 / ALIGNMENT) as usize)
    }

    /// The runs of unmarked memory by size and address, and the address after the last object.
    fn holes(&self) -> (Vec<(u32, u32)>, u32) {
        let mut holes = Vec::new();
        let (mut free_from, mut carry) = (FIRST_ADDRESS, 0);
        for (index, &bits) in self.0.as_slice().iter().enumerate() {
            let mut changes = bits ^ (bits << 1 | carry);
            carry = bits >> (usize::BITS - 1);
            while changes != 0 {
                let bit = changes.trailing_zeros();
                changes &= changes - 1;
                let address = (index as u32 * usize::BITS + bit) * ALIGNMENT;
                if bits >> bit & 1 == 0 {
                    free_from = address;
                } else if address - free_from >= SMALL_OBJECT {
                    holes.push((address - free_from, free_from));
                }
            }
        }
        (holes, free_from)
    }
}

impl Heap {
    /// Frees all that `roots` do not reach, and makes pending the references that lost their referent.
    pub(crate) fn collect(&mut self, mut roots: Vec<Ref>, clear_soft: bool) -> Marks {
        roots.push(self.pending);
        // One bit more than the heap has, so that the last object ends in a gap.
        let granules = (self.allocator.high_water / ALIGNMENT) as usize + 1;
        let marks = Marks(FixedBitSet::with_capacity(granules));
        let mut tracer = Tracer { marks, work: roots, references: Vec::new(), live: 0, clear_soft };
        tracer.trace(self);
        self.clear_referents(&tracer, &[Strength::Soft, Strength::Weak]);
        self.revive_for_finalizers(&mut tracer);
        self.clear_referents(&tracer, &[Strength::Soft, Strength::Weak, Strength::Phantom]);
        let (holes, top) = tracer.marks.holes();
        self.allocator.reset(tracer.live, holes, top);
        tracer.marks
    }

    fn clear_referents(&mut self, tracer: &Tracer, strengths: &[Strength]) {
        for &(reference, strength) in &tracer.references {
            if strengths.contains(&strength) && self.dead_referent(reference, tracer).is_some() {
                self.write(reference.at(self.reference_fields.referent), Ref::NULL);
                self.make_pending(reference);
            }
        }
    }

    fn revive_for_finalizers(&mut self, tracer: &mut Tracer) {
        for &(reference, strength) in &tracer.references {
            if strength == Strength::Final
                && let Some(referent) = self.dead_referent(reference, tracer)
            {
                tracer.work.push(referent);
                self.write(reference.at(self.reference_fields.next), reference);
                self.make_pending(reference);
            }
        }
        tracer.trace(self);
    }

    fn dead_referent(&self, reference: Ref, tracer: &Tracer) -> Option<Ref> {
        let referent: Ref = self.read(reference.at(self.reference_fields.referent));
        referent.non_null().filter(|&it| !tracer.marks.is_live(it))
    }

    fn make_pending(&mut self, reference: Ref) {
        self.write(reference.at(self.reference_fields.discovered), self.pending);
        self.pending = reference;
    }
}

struct Tracer {
    marks: Marks,
    work: Vec<Ref>,
    /// The live references whose referent was not followed.
    references: Vec<(Ref, Strength)>,
    live: u64,
    clear_soft: bool,
}

impl Tracer {
    fn trace(&mut self, heap: &Heap) {
        while let Some(object) = self.work.pop() {
            if object.0 < FIRST_ADDRESS || self.marks.is_live(object) {
                continue;
            }
            // Only ill-typed code can make a reference to something that is no object.
            let size = heap.size(object);
            let end = u64::from(object.0) + size;
            if size == 0 || end > heap.allocator.high_water.into() {
                continue;
            }
            self.marks
                .0
                .insert_range((object.0 / ALIGNMENT) as usize..(end as u32 / ALIGNMENT) as usize);
            self.live += size;
            self.scan(heap, object);
        }
    }

    #[inline]
    fn scan(&mut self, heap: &Heap, object: Ref) {
        let shape = heap.shape(object);
        let mut skipped = 0;
        if let Some(strength) = shape.strength.filter(|&it| self.is_weak(heap, object, it)) {
            self.references.push((object, strength));
            skipped = heap.reference_fields.referent;
        }
        let mut follow = |address| {
            let target: Ref = heap.read(address);
            if !target.is_null() && !self.marks.is_live(target) {
                self.work.push(target);
            }
        };
        if shape.element == Some(Storage::Ref) {
            (0..heap.length(object))
                .for_each(|it| follow(element_address(object, Storage::Ref, it)));
        }
        shape.references.iter().filter(|&&it| it != skipped).for_each(|&it| follow(object.at(it)));
    }

    fn is_weak(&self, heap: &Heap, reference: Ref, strength: Strength) -> bool {
        match strength {
            Strength::Soft => self.clear_soft,
            // Once it is on its way to the finalizer, it keeps its object.
            Strength::Final => heap.read::<Ref>(reference.at(heap.reference_fields.next)).is_null(),
            Strength::Weak | Strength::Phantom => true,
        }
    }
}
