/** A game in which an explorer collects the gems of a cave while monsters hunt. */
package boardgame;
