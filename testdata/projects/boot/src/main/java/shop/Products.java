package shop;

import org.springframework.data.jpa.repository.JpaRepository;

public interface Products extends JpaRepository<Product, String> {}
