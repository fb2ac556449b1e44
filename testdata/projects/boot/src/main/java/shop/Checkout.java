package shop;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.NoSuchElementException;
import lombok.extern.slf4j.Slf4j;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Slf4j
@Service
public class Checkout {
    @Autowired private Customers customers;
    @Autowired private Products products;
    @Autowired private Purchases purchases;
    @Autowired private Pricing pricing;
    @Autowired private ApplicationEventPublisher events;

    @Transactional
    public Purchase buy(String email, String sku, int quantity) {
        Customer customer = customers.findByEmail(email).orElseThrow(NoSuchElementException::new);
        if (customer.isBlocked()) {
            log.warn("{} is blocked", email);
            throw new IllegalStateException("blocked");
        }
        Product product = products.findById(sku).orElseThrow(NoSuchElementException::new);
        if (quantity < 1 || quantity > product.getStock()) {
            throw new IllegalArgumentException("quantity");
        }
        BigDecimal total = pricing.total(customer, product, quantity);
        if (total.compareTo(BigDecimal.valueOf(1000)) > 0 && customer.getTier() == Customer.Tier.BASIC) {
            events.publishEvent("review " + email);
        }
        product.setStock(product.getStock() - quantity);
        return purchases.save(Purchase.builder().customer(customer).total(total).placed(LocalDate.now()).build());
    }

    public boolean cancel(long id, int attempts) {
        Purchase purchase = purchases.findById(id).orElse(null);
        if (purchase == null || purchase.getState() != Purchase.State.OPEN) {
            return false;
        }
        if (purchase.getPlaced().plusDays(14).isBefore(LocalDate.now())) {
            return false;
        }
        purchase.setState(Purchase.State.CANCELLED);
        try {
            purchases.saveAndFlush(purchase);
            return true;
        } catch (OptimisticLockingFailureException conflict) {
            if (attempts > 2) {
                throw conflict;
            }
            return false;
        }
    }
}
