package shop;

import java.security.Principal;
import java.util.List;
import lombok.RequiredArgsConstructor;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.validation.BindingResult;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequiredArgsConstructor
public class PurchaseController {
    public record Form(String sku, int quantity) {}

    private final Checkout checkout;
    private final Purchases purchases;

    @PostMapping("/purchases")
    public ResponseEntity<Long> buy(Principal user, @RequestBody Form form, BindingResult errors) {
        if (errors.hasErrors()) {
            return ResponseEntity.badRequest().build();
        }
        if (user == null) {
            return ResponseEntity.status(HttpStatus.UNAUTHORIZED).build();
        }
        return ResponseEntity.ok(checkout.buy(user.getName(), form.sku(), form.quantity()).getId());
    }

    @DeleteMapping("/purchases/{id}")
    public HttpStatus cancel(@PathVariable long id) {
        return checkout.cancel(id, 1) ? HttpStatus.NO_CONTENT : HttpStatus.CONFLICT;
    }

    @GetMapping("/purchases")
    public List<Long> open(@RequestParam String email, @RequestParam int page) {
        Page<Purchase> found = purchases.findByCustomerEmail(email, PageRequest.of(page, 20));
        if (found.isEmpty()) {
            return List.of();
        }
        return found.getContent().stream()
                .filter(purchase -> purchase.getState() == Purchase.State.OPEN)
                .map(Purchase::getId)
                .toList();
    }
}
