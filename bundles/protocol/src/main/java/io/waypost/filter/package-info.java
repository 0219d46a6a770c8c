/** Content filters: their tree, text and builder, what they mean, and which covers which. */
@NullMarked
package io.waypost.filter;

import org.jspecify.annotations.NullMarked;
