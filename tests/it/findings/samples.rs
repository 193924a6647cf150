//! In each language, a fix that adds a guard to a function, and a case to its tests.

use crate::support::{Repo, before};

pub struct Sample {
    pub path: &'static str,
    pub code: &'static str,
    pub function: &'static str,
    pub test_path: &'static str,
    pub tests: &'static str,
    /// The name of the fix's test case.
    pub case: &'static str,
}

impl Sample {
    pub fn patches(&self) -> [(&'static str, &'static str); 2] {
        [(self.path, self.code), (self.test_path, self.tests)]
    }

    pub fn repo(&self) -> Repo {
        Repo::fixed(&self.patches())
    }

    pub fn drop_guard<'a>(&self, repo: &'a Repo) -> &'a Repo {
        repo.write(self.path, before(self.code))
    }

    pub fn drop_case<'a>(&self, repo: &'a Repo) -> &'a Repo {
        repo.write(self.test_path, before(self.tests))
    }
}

/// The lines that a patch adds.
pub fn added(patch: &str) -> String {
    patch.split_inclusive('\n').filter_map(|line| line.strip_prefix('+')).collect()
}

pub const ALL: [&Sample; 7] = [&PYTHON, &JAVASCRIPT, &GO, &RUBY, &JAVA, &RUST, &C];

pub const PYTHON: Sample = Sample {
    path: "depot/freight.py",
    code: r#"
def describe(parcel):
    return parcel.label.strip().title()


def quote(parcel, tariff):
    zone = tariff.zone_for(parcel.postcode)
+    if parcel.weight <= 0:
+        raise Unweighed(parcel.label)
    rate = tariff.base_price(zone) / parcel.weight
    return round_to_cents(rate + tariff.surcharge)
"#,
    function: "quote",
    test_path: "tests/test_freight.py",
    tests: r#"
def test_describes():
    assert describe(Parcel(label=" books ")) == "Books"
+
+
+def test_rejects_weightless():
+    feather = Parcel(weight=0, postcode="9021")
+    assert fails_with(Unweighed, quote, feather)
"#,
    case: "test_rejects_weightless",
};

pub const JAVASCRIPT: Sample = Sample {
    path: "src/playlist.js",
    code: r"
export function title(playlist) {
  return playlist.name.trim();
}

export function advance(playlist, player) {
  const track = playlist.tracks[player.position + 1];
+  if (track === undefined) {
+    return player.stop();
+  }
  player.load(track.address);
  return player.play(track.volume);
}
",
    function: "advance",
    test_path: "test/playlist.test.js",
    tests: r"
it('trims the title', () => {
  expect(title({ name: ' Mix ' })).toBe('Mix');
});
+
+it('stops after the last track', () => {
+  const deck = playerAt(41);
+  expect(advance(album, deck)).toEqual(silence);
+});
",
    case: "stops after the last track",
};

pub const GO: Sample = Sample {
    path: "lease/renew.go",
    code: r"
package lease

func (p *Pool) Renew(id string, term Duration) error {
	holder := p.holders[id]
+	if holder == nil {
+		return ErrUnknownHolder
+	}
	holder.expiry = p.clock.Now().Add(term)
	return p.store.Save(holder)
}
",
    function: "Renew",
    test_path: "lease/renew_test.go",
    tests: r#"
package lease

func TestSize(t *testing.T) {
	require.Equal(t, 0, NewPool().Size())
}
+
+func TestRenewStranger(t *testing.T) {
+	err := NewPool().Renew("nobody", Minute)
+	require.ErrorIs(t, err, ErrUnknownHolder)
+}
"#,
    case: "TestRenewStranger",
};

pub const RUBY: Sample = Sample {
    path: "lib/reminder.rb",
    code: r"
class Reminder
  def deliver(member)
    letter = template.render(member.name)
+    return if member.unsubscribed?
    mailer.post(member.address, letter)
    journal.record(member.id)
  end
end
",
    function: "deliver",
    test_path: "spec/reminder_spec.rb",
    tests: r#"
describe Reminder do
  it "has a template" do
    expect(subject.template).to be_present
  end
+
+  it "spares those who left" do
+    subject.deliver(former_member)
+    expect(outbox).to be_empty
+  end
end
"#,
    case: "spares those who left",
};

pub const JAVA: Sample = Sample {
    path: "src/main/java/hall/Seating.java",
    code: r"
class Seating {
    Ticket reserve(Row row, Guest guest) {
        Seat seat = row.firstFree();
+        if (seat.isBlocked()) {
+            throw new SoldOut(row);
+        }
        seat.assign(guest);
        return printer.issue(seat, guest);
    }
}
",
    function: "reserve",
    test_path: "src/test/java/hall/SeatingTest.java",
    tests: r"
class SeatingTest {
    @Test
    void startsEmpty() {
        assertEquals(0, seating.taken());
    }
+
+    @Test
+    void refusesBlockedSeats() {
+        Row closed = Row.underRepair();
+        assertThrows(SoldOut.class, () -> seating.reserve(closed, visitor));
+    }
}
",
    case: "refusesBlockedSeats",
};

pub const RUST: Sample = Sample {
    path: "src/gauge.rs",
    code: r"
pub fn level(tank: &Tank, probe: &Probe) -> Option<u32> {
    let depth = probe.read(tank.inlet);
+    if tank.capacity == 0 {
+        return None;
+    }
    let filled = depth * tank.area;
    Some(100 * filled / tank.capacity)
}
",
    function: "level",
    test_path: "tests/gauge.rs",
    tests: r"
#[test]
fn probes_start_dry() {
    assert!(Probe::new().is_dry());
}
+
+#[test]
+fn a_flat_tank_has_no_level() {
+    let flat = Tank::with_capacity(0);
+    assert_eq!(level(&flat, &SENSOR), None);
+}
",
    case: "a_flat_tank_has_no_level",
};

pub const C: Sample = Sample {
    path: "src/ring.c",
    code: r"
int ring_push(struct ring *ring, const char *bytes, size_t count)
{
    size_t room = ring->size - ring->used;
+    if (count > room)
+        return RING_FULL;
    memcpy(ring->data + ring->used, bytes, count);
    ring->used += count;
    return notify(ring->reader, room);
}
",
    function: "ring_push",
    test_path: "test/ring_test.cc",
    tests: r#"
TEST(Ring, StartsEmpty) {
    EXPECT_EQ(fresh.used, 0);
}
+
+TEST(Ring, RefusesTooMuch) {
+    int status = ring_push(&tiny, "overlong", 8);
+    EXPECT_EQ(status, RING_FULL);
+}
"#,
    case: "Ring.RefusesTooMuch",
};
