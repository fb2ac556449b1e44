package shop;

import java.util.Date;
import java.util.HashSet;
import java.util.Set;

public class Editor {
    private final Set<String> banned = new HashSet<>();
    private Date deadline;

    public Editor() {
        for (char letter = 'a'; letter <= 'z'; letter++) {
            banned.add("%" + letter);
        }
    }

    public Set<String> getBanned() {
        return banned;
    }

    public void allowTabs() {
        banned.remove("%t");
    }

    public void sign(Notes notes) {
        String title = notes.get("title");
        if (title != null) {
            notes.set("title", title + " (signed)");
        }
    }

    public Date getDeadline() {
        return deadline;
    }

    public void setDeadline(Date deadline) {
        this.deadline = deadline == null ? null : new Date(deadline.getTime());
    }
}
