//! Repairs to the count and to the number of instances.

use super::{Mistake, Repair, Repairs, length, stride};
use crate::scene::natural_count;

impl Repairs<'_> {
    pub(super) fn of_counts(&mut self) {
        let (draw, scene) = (self.draw, self.evidence.scene);
        let mut add = |mistake, cost, count, instances| {
            self.found.push(Repair { mistake, attributes: Vec::new(), count, instances, cost })
        };
        let arrays = || self.rows.iter().map(|&row| &draw.attributes[row]);
        if let Some(held) = arrays()
            .filter(|array| array.divisor > 0)
            .filter_map(|array| Some(self.evidence.capacity(array)? as i64 * i64::from(array.divisor)))
            .min()
            .filter(|&held| held < draw.instances)
        {
            add(Mistake::Instances, 0.2, None, Some(held));
        }
        let held = natural_count(scene, draw).unwrap_or(0) as i64;
        // A smaller count may happen to leave a bad index out, but that does not make it the cause.
        let Some(count) = draw.count.filter(|&count| count > 0 && (draw.indices.is_none() || count > held))
        else {
            return;
        };
        let mut factors = Vec::new();
        match &draw.indices {
            Some(indices) => factors.push((indices.index_type.bytes() as i64, "byte")),
            None => {
                for (array, (_, numbers)) in
                    arrays().filter_map(|array| Some((array, self.evidence.numbers(array)?)))
                {
                    let in_buffer = || arrays().filter(|other| other.buffer == array.buffer);
                    factors.extend([
                        (numbers.number_at(stride(array) as usize) as i64, "number"),
                        (stride(array), "byte"),
                        (array.size, "number"),
                        (in_buffer().map(|other| other.size.clamp(0, 4)).sum(), "number"),
                        (in_buffer().map(length).sum(), "byte"),
                    ]);
                }
                let rest = Some(count.saturating_sub(draw.first)).filter(|&rest| rest > 0);
                add(Mistake::CountAsEnd, -0.5, rest, None);
            }
        }
        // A count that is only a little too large is more likely right, with a row missing from the data.
        let is_far_off = count > held + held / 8 + draw.mode.arity() as i64;
        factors.retain(|&(factor, _)| {
            factor > 1 && count % factor == 0 && (is_far_off || count / factor == held)
        });
        for (factor, unit) in factors {
            add(Mistake::CountTimes(factor, unit), -0.6, Some(count / factor), None);
        }
        add(Mistake::Count, 0.2, Some(held).filter(|&held| held > 0 && held < count), None);
    }
}
